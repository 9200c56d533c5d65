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
(argument_list (identifier) @name)
(keyword_argument value: (identifier) @name)
(assignment right: (identifier) @name)
(assignment type: (type) @use)
(pair (identifier) @name)
(list (identifier) @name)
(tuple (identifier) @name)
(subscript (identifier) @name)
(comparison_operator (identifier) @name)
(binary_operator (identifier) @name)
(boolean_operator (identifier) @name)
(not_operator (identifier) @name)
(conditional_expression (identifier) @name)
(interpolation (identifier) @name)
(return_statement (identifier) @name)
(raise_statement (identifier) @name)
(except_clause (identifier) @name)

[
  (if_statement) (elif_clause) (for_statement) (while_statement) (except_clause) (case_clause)
  (conditional_expression) (boolean_operator) (for_in_clause) (if_clause)
] @branch
