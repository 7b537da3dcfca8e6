; These are added to C's patterns.
(class_interface . (identifier) @name !category) @class
(class_interface superclass: (_) @base) @class
(class_interface !category (parameterized_arguments (_) @implements)) @class
(class_interface . (identifier) @name category: (_)) @extension
(class_implementation . (identifier) @name) @extension
(protocol_declaration . (identifier) @name) @interface
(protocol_declaration (protocol_reference_list (_) @base)) @interface

(struct_declaration [(type_identifier) (generic_specifier) (typedefed_specifier) (primitive_type)] @type (struct_declarator) @declarator) @variable
(method_definition . (method_type) @result . (identifier) @name (compound_statement) @body) @function
(method_definition "+" @static) @function
(protocol_declaration (method_declaration . (method_type) @result . (identifier) @name) @function)
(class_interface (method_declaration) @ignored)
(method_parameter (method_type) @type . (identifier) @name) @parameter
(block_literal (compound_statement) @body) @lambda
(for_statement type: (_) @type . (pointer_declarator) @declarator @variable)

(message_expression receiver: (_) @object . method: (identifier) @name) @call
(message_expression ":" @argument) @call
