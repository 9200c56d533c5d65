(type_spec) @definition.class
(type_alias) @definition.type
(function_declaration) @definition.function
[(method_declaration) (method_elem)] @definition.method
[(func_literal) (function_type)] @definition.lambda
(slice_type (struct_type) @definition.shape)
(array_type (struct_type) @definition.shape)
(map_type (struct_type) @definition.shape)
(pointer_type (struct_type) @definition.shape)
(composite_literal (struct_type) @definition.shape)
(var_spec [(struct_type) (interface_type)] @definition.shape)
(field_declaration [(struct_type) (interface_type)] @definition.shape)
(parameter_declaration [(struct_type) (interface_type)] @definition.shape)
(type_assertion_expression (interface_type) @definition.shape)
(type_constraint (interface_type) @definition.shape)

[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case)
  (type_case) (default_case) (communication_case)
] @scope

[
  (package_clause) (import_spec) (field_declaration) (var_spec) (const_declaration) (short_var_declaration)
  (range_clause) (receive_statement) (type_switch_statement)
] @declaration
(interface_type (type_elem) @declaration)

[(call_expression) (composite_literal) (type_conversion_expression)] @call

[(selector_expression) (qualified_type)] @use
(type_assertion_expression (type_identifier) @use)
(pointer_type (type_identifier) @use)
(slice_type (type_identifier) @use)
(var_spec (type_identifier) @use)
(argument_list (identifier) @name)
(short_var_declaration right: (expression_list (identifier) @name))
(assignment_statement (expression_list (identifier) @name))
(return_statement (expression_list (identifier) @name))
(expression_case (expression_list (identifier) @name))
(var_spec (expression_list (identifier) @name))
(const_spec (expression_list (identifier) @name))
(range_clause right: (identifier) @name)
(binary_expression (identifier) @name)
(index_expression (identifier) @name)
(keyed_element value: (literal_element (identifier) @name))

[(if_statement) (for_statement) (expression_case) (type_case) (communication_case) "&&" "||"] @branch
(comment) @comment
