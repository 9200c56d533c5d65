from code_context.cli import main

main()
