(class_definition) @definition.class
(function_definition) @definition.function
(lambda) @definition.lambda
(type_alias_statement) @definition.type
(decorator) @decorator

[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
[(elif_clause) (else_clause) (except_clause) (case_clause) (while_statement) (for_statement)] @scope.conditional
(if_statement consequence: (block) @scope.conditional)

[
  (module) (import_statement) (import_from_statement) (assignment) (named_expression) (for_statement) (for_in_clause)
  (with_item) (except_clause) (case_pattern) (return_statement) (yield) (global_statement) (if_statement)
  (elif_clause) (assert_statement)
] @declaration

(call) @call
(decorator [(identifier) (attribute)] @call)

(attribute) @use
(argument_list (identifier) @use)
(keyword_argument value: (identifier) @use)
(assignment right: (identifier) @use)
(assignment type: (type) @use)
(pair (identifier) @use)
(list (identifier) @use)
(tuple (identifier) @use)
(subscript (identifier) @use)
(comparison_operator (identifier) @use)
(binary_operator (identifier) @use)
(boolean_operator (identifier) @use)
(not_operator (identifier) @use)
(conditional_expression (identifier) @use)
(interpolation (identifier) @use)
(return_statement (identifier) @use)
(raise_statement (identifier) @use)
(except_clause (identifier) @use)

[
  (if_statement) (elif_clause) (for_statement) (while_statement) (except_clause) (case_clause)
  (conditional_expression) (boolean_operator) (for_in_clause) (if_clause)
] @branch
