"""The program that a worker starts for each job."""

from code_context.app.confinement import confine

if __name__ == "__main__":
    message = confine()
    # Imported only now, so that a worker's death is noticed from the first moment.
    from code_context.app.analysis import follow_order

    follow_order(message)
