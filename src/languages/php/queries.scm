(namespace_definition name: (_) @name body: (_)? @body) @namespace
[(namespace_use_declaration) (require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import
(comment) @comment

[(class_declaration name: (_) @name) (trait_declaration name: (_) @name) (anonymous_class)] @class
(class_declaration (base_clause (_) @base)) @class
(anonymous_class (base_clause (_) @base)) @class
(class_declaration (class_interface_clause (_) @implements)) @class
(class_declaration body: (declaration_list (use_declaration [(name) (qualified_name)] @base))) @class
(trait_declaration body: (declaration_list (use_declaration [(name) (qualified_name)] @base))) @class
(interface_declaration name: (_) @name) @interface
(interface_declaration (base_clause (_) @base)) @interface
(enum_declaration name: (_) @name) @enum

[(function_definition name: (_) @name return_type: (_)? @result body: (_) @body)
 (method_declaration name: (_) @name return_type: (_)? @result body: (_)? @body)] @function
(method_declaration body: (compound_statement (return_statement (_) @value))) @function
(function_definition body: (compound_statement (return_statement (_) @value))) @function
[(simple_parameter type: (_)? @type name: (_) @name) (variadic_parameter type: (_)? @type name: (_) @name)
 (property_promotion_parameter type: (_)? @type name: (_) @name @field)] @parameter

(anonymous_function return_type: (_)? @result body: (_) @body) @lambda
(arrow_function return_type: (_)? @result body: (_) @body @value) @lambda
(property_declaration type: (_)? @type (property_element name: (_) @name)) @variable
(const_element . (name) @name) @variable
(assignment_expression left: (variable_name) @name @local right: (_) @value) @variable
((assignment_expression left: (member_access_expression object: (_) @_this name: (name) @name @field) right: (_) @value) @variable
  (#eq? @_this "$this"))
(foreach_statement . (_) @each @variable . [(variable_name) @name @local (pair (variable_name) @name @local .)])
(subscript_expression . (_) @object) @index
[(binary_expression left: (_) @value operator: "??" right: (_) @value) (conditional_expression body: (_)? @value alternative: (_) @value)] @same
(clone_expression (_) @value) @same
; A value that has been tested is of the tested type.
(if_statement condition: (_ [(binary_expression left: (variable_name) @name operator: "instanceof" right: [(name) (qualified_name)] @type)
  (binary_expression left: (binary_expression left: (variable_name) @name operator: "instanceof" right: [(name) (qualified_name)] @type) operator: "&&")])
  body: (_) @scope)
(binary_expression left: (binary_expression left: (variable_name) @name operator: "instanceof" right: [(name) (qualified_name)] @type)
  operator: "&&" right: (_) @scope)
(array_creation_expression . (array_element_initializer (_) @value .)) @list
(catch_clause type: (_) @type name: (_) @name @variable)

(function_call_expression function: [(name) (qualified_name)] @name arguments: (_) @arguments) @call
[(member_call_expression object: (_) @object name: (name) @name)
 (nullsafe_member_call_expression object: (_) @object name: (name) @name)
 (scoped_call_expression scope: (_) @object name: (name) @name)] @call
(object_creation_expression [(name) (qualified_name)] @type) @new
[(member_access_expression object: (_) @object name: (name) @name)
 (nullsafe_member_access_expression object: (_) @object name: (name) @name)
 (class_constant_access_expression . (_) @object (name) @name .)
 (scoped_property_access_expression scope: (_) @object name: (variable_name (name) @name))] @member

[(if_statement) (else_if_clause) (for_statement) (foreach_statement) (while_statement) (do_statement) (case_statement)
 (catch_clause) (conditional_expression) (match_conditional_expression) "&&" "||" "??"] @branch
