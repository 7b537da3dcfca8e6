; C++ adds its own patterns to these.
(preproc_include) @import
(comment) @comment

[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))] @class
(type_definition type: (struct_specifier !name body: (_)) declarator: (type_identifier) @name) @class
(enum_specifier name: (_) @name body: (_)) @enum
(type_definition type: (enum_specifier !name) declarator: (type_identifier) @name) @enum
(type_definition
  type: [(struct_specifier name: (_) @type) (type_identifier) @type (primitive_type) (sized_type_specifier)]
  declarator: (_) @declarator) @alias

(function_definition type: (_)? @result declarator: (_) @declarator body: (_) @body) @function
(preproc_function_def name: (_) @name) @function
(parameter_declaration type: (_) @type declarator: (_)? @declarator) @parameter

[(compound_statement) (for_statement)] @scope
((declaration type: (_) @type declarator: (_) @declarator) @variable (#not-match? @declarator "^(?:[*&\\s]|const|[A-Z_][A-Z_\\d]+\\s)*([\\w:~]+|[(]\\w+[)])\\s*[(]|operator"))
((field_declaration type: (_) @type declarator: (_) @declarator) @variable (#not-match? @declarator "^(?:[*&\\s]|const|[A-Z_][A-Z_\\d]+\\s)*([\\w:~]+|[(]\\w+[)])\\s*[(]|operator"))
(declaration declarator: (init_declarator declarator: (_) @declarator value: (_) @value)) @variable
(field_declaration type: [(struct_specifier !name) (union_specifier !name)] @class declarator: (_))
(field_declaration type: [(struct_specifier !name) (union_specifier !name)] @value declarator: (_)) @variable
; A prototype says nothing that the definition does not.
([(declaration declarator: (_) @ignored) (field_declaration declarator: (_) @ignored .)] (#match? @ignored "^[^={]*[(][^={]*$")
  (#not-match? @ignored "^\\w+[(][\\w:]*[(.\\d\"-]|\\w[(][)] *[,)]|(\\w[.]|->)\\w+[(]"))

(call_expression function: (identifier) @name arguments: (_) @arguments) @call
(call_expression function: (field_expression argument: (_) @object field: (_) @name) arguments: (_) @arguments) @call
(cast_expression type: (_) @type) @cast
(conditional_expression consequence: (_) @value alternative: (_) @value) @same
(field_expression argument: (_) @object field: (_) @name) @member
(subscript_expression argument: (_) @object) @index
(initializer_list (identifier) @reference)
(initializer_pair value: (identifier) @reference)
(assignment_expression right: (identifier) @reference)

[(if_statement) (for_statement) (while_statement) (do_statement) (conditional_expression) "case"] @branch
(binary_expression ["&&" "||"] @branch)
