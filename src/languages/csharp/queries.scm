[(namespace_declaration name: (_) @name body: (_) @body) (file_scoped_namespace_declaration name: (_) @name)] @namespace
(using_directive) @import
(comment) @comment

[(class_declaration name: (_) @name) (record_declaration name: (_) @name) (struct_declaration name: (_) @name)] @class
(class_declaration (base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @base)) @class
(record_declaration (base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @base)) @class
(struct_declaration (base_list (_) @base)) @class
(interface_declaration name: (_) @name) @interface
(interface_declaration (base_list (_) @base)) @interface
(enum_declaration name: (_) @name) @enum
(enum_declaration name: (_) @type body: (_ (enum_member_declaration name: (_) @name @variable)))
(delegate_declaration type: (_) @result name: (_) @name) @alias
(type_parameter_constraints_clause . (identifier) @name @constraint (type_parameter_constraint type: (_) @type)) @typeparameter
(type_parameter name: (_) @name) @typeparameter

(method_declaration returns: (_) @result name: (_) @name body: (_)? @body) @function
((method_declaration parameters: (parameter_list . (parameter (modifier) @_this type: (_) @owner))) @function
  (#eq? @_this "this"))
(local_function_statement type: (_) @result name: (_) @name body: (_)? @body) @function
(operator_declaration type: (_) @result operator: _ @name body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_)? @body) @function
(parameter type: (_)? @type name: (_) @name) @parameter
(parameter_list "params" @parameter @rest . [(array_type type: (_) @type) (generic_name (type_argument_list (_) @type))]
  . name: (_) @name @until)
(implicit_parameter) @name @parameter

(lambda_expression body: (_) @body @value) @lambda
(anonymous_method_expression) @lambda
(indexer_declaration type: (_) @result "this" @name) @function

[(block) (foreach_statement) (catch_clause) (switch_expression_arm) (accessor_declaration)
 (conversion_operator_declaration)] @scope
(block (return_statement (_) @value)) @scope
(property_declaration type: (_) @type accessors: (accessor_list (accessor_declaration name: ["set" "init"] @setter) @scope))
(switch_expression (switch_expression_arm) @value) @match
(switch_expression_arm "=>" . (_) @value) @scope
(variable_declarator (tuple_pattern) @pattern "=" . (_) @value) @variable
(foreach_statement left: (tuple_pattern) @pattern right: (_) @each @variable)
(recursive_pattern type: (_) @type name: (_) @name) @variable
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @variable
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @variable
(property_declaration type: (_) @type name: (_) @name) @variable
([(local_declaration_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value) @variable))
  (for_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value) @variable))
  (using_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value) @variable))])
(foreach_statement type: (_) @type left: (identifier) @name right: (_) @each @variable)
[(declaration_pattern type: (_) @type name: (_) @name) (declaration_expression type: (_) @type name: (_) @name)
 (catch_declaration type: (_) @type name: (_) @name)] @variable

(invocation_expression function: [(identifier) (generic_name)] @name arguments: (_) @arguments) @call
(invocation_expression function: (member_access_expression expression: _ @object name: (_) @name) arguments: (_) @arguments) @call
(invocation_expression
  function: (conditional_access_expression condition: (_) @object (member_binding_expression name: (_) @name))
  arguments: (_) @arguments) @call
(object_creation_expression type: (_) @type arguments: (_)? @arguments) @new
[(conditional_expression consequence: (_) @value alternative: (_) @value) (binary_expression left: (_) @value operator: "??" right: (_) @value)] @same
(binary_expression left: (_) @object operator: ["+" "-" "*" "/"] @operator right: (_) @argument) @operation
(with_expression . (_) @value) @same
(query_expression) @scope
(from_clause name: (_) @name "in" . (_) @each) @variable
(tuple_expression (argument) @value) @tuple
(implicit_array_creation_expression (initializer_expression . (_) @value)) @list
(member_access_expression expression: (generic_name) @type @cast)
(array_creation_expression type: (_) @type) @cast
(assignment_expression right: (identifier) @reference)
(variable_declaration type: (_) @type (variable_declarator (implicit_object_creation_expression) @new))
(property_declaration type: (_) @type value: (implicit_object_creation_expression) @new)
[(cast_expression type: (_) @type) (as_expression right: (_) @type)] @cast
(member_access_expression expression: _ @object name: (_) @name) @member
(conditional_access_expression condition: (_) @object (member_binding_expression name: (_) @name)) @member
(element_access_expression expression: (_) @object) @index

[(if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)
 (conditional_expression) (switch_expression_arm) "case" "&&" "||" "??"] @branch
