(package_declaration [(identifier) (scoped_identifier)] @name) @namespace
(import_declaration) @import
[(line_comment) (block_comment)] @comment

[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
(class_declaration superclass: (superclass (_) @base)) @class
(class_declaration interfaces: (super_interfaces (type_list (_) @implements))) @class
(record_declaration interfaces: (super_interfaces (type_list (_) @implements))) @class
(object_creation_expression type: (_) @base (class_body) @class)
(enum_declaration name: (_) @base body: (enum_body (enum_constant body: (class_body) @class)))
(enum_declaration name: (_) @name) @enum
(enum_declaration interfaces: (super_interfaces (type_list (_) @implements))) @enum
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @name @variable)))
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @interface
(interface_declaration (extends_interfaces (type_list (_) @base))) @interface
(type_parameter (type_identifier) @name (type_bound (_) @type)?) @typeparameter

(method_declaration type: (_) @result name: (_) @name body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_) @body) @function
(formal_parameter type: (_) @type name: (_) @name) @parameter
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @parameter
(lambda_expression body: (_) @body @value) @lambda
(lambda_expression parameters: (identifier) @name @parameter)
(inferred_parameters (identifier) @name @parameter)

[(block) (enhanced_for_statement) (catch_clause) (switch_rule)] @scope
(block (return_statement (_) @value)) @scope
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value)) @variable
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value)) @variable
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value) @variable)
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @each @variable)
(resource type: (_) @type name: (_) @name value: (_) @value) @variable
(catch_formal_parameter (catch_type) @type name: (_) @name) @variable
(instanceof_expression right: (_) @type name: (_) @name) @variable
[(type_pattern) (record_pattern)] @pattern @variable

(method_invocation object: (_)? @object name: (_) @name arguments: (_) @arguments) @call
(method_invocation type_arguments: (_) @typearguments) @call
(object_creation_expression type: (_) @type arguments: (_) @arguments) @new
(ternary_expression consequence: (_) @value alternative: (_) @value) @same
(switch_expression body: (_ (switch_rule (expression_statement (_) @value)))) @same
(cast_expression type: (_) @type) @cast
(field_access object: (_) @object field: (identifier) @name) @member
(field_access object: (_) @type field: (this)) @cast
(method_reference . (_) @object (identifier) @name .) @member
(array_access array: (_) @object) @index

[(if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement) (catch_clause)
 (ternary_expression) "case" "&&" "||"] @branch
