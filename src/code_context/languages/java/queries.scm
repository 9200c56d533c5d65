[(class_declaration) (record_declaration)] @definition.class
(object_creation_expression (class_body) @definition.class)
(enum_constant (class_body) @definition.class)
[(interface_declaration) (annotation_type_declaration)] @definition.interface
(enum_declaration) @definition.enum
[(method_declaration) (annotation_type_element_declaration)] @definition.method
[(constructor_declaration) (compact_constructor_declaration)] @definition.constructor
(lambda_expression) @definition.lambda

[
  (block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)
  (switch_rule)
] @scope

[
  (package_declaration) (import_declaration) (field_declaration) (constant_declaration) (local_variable_declaration)
  (enum_constant) (enhanced_for_statement) (resource) (catch_formal_parameter) (instanceof_expression)
  (type_pattern) (record_pattern_component)
] @declaration
(lambda_expression (block (return_statement) @declaration))

[(method_invocation) (object_creation_expression) (explicit_constructor_invocation)] @call

[(field_access) (method_reference) (class_literal) (cast_expression) (type_arguments)] @use
(throws (_) @use)
(annotation name: (_) @use)
(marker_annotation name: (_) @use)
(argument_list (identifier) @name)
(binary_expression (identifier) @name)
(assignment_expression (identifier) @name)
(return_statement (identifier) @name)

[
  (if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement) (catch_clause)
  (ternary_expression) "case" "&&" "||"
] @branch
(block_comment) @comment
