(namespace_definition name: [(namespace_identifier) @name (nested_namespace_specifier (namespace_identifier) @name)] body: (_) @listed) @namespace
(class_specifier name: (_) @name body: (_)) @class
(_ name: (_) (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base) body: (_)) @class
(alias_declaration name: (_) @name type: (_) @type) @alias
(namespace_alias_definition name: (_) @name "=" . (_) @type) @alias
(field_declaration type: (_) @result declarator: (_) @declarator default_value: (number_literal)
  (#match? @declarator "^[*&\\s]*\\w+\\s*[(]")) @function
; GoogleTest's `TEST(Suite, Name) {…}`.
((function_definition !type declarator: (function_declarator
  declarator: (identifier) @_macro parameters: (parameter_list (parameter_declaration) @name .))) @function
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$"))
(optional_parameter_declaration type: (_) @type declarator: (_)? @declarator) @parameter
(template_parameter_list) @ignored
(template_declaration parameters: (_ [(type_parameter_declaration (type_identifier) @generic) (optional_type_parameter_declaration name: (_) @generic)
  (parameter_declaration declarator: (identifier) @generic)])
  [(class_specifier body: (_)) @class (struct_specifier body: (_)) @class (function_definition) @function (alias_declaration) @alias])

(lambda_expression body: (_) @body) @lambda
(lambda_expression body: (compound_statement (return_statement (_) @value))) @lambda
[(if_statement) (for_range_loop) (catch_clause)] @scope
(for_range_loop type: (_) @type declarator: (_) @declarator right: (_) @each @variable)
(for_range_loop declarator: [(structured_binding_declarator) @pattern (reference_declarator (structured_binding_declarator) @pattern)]
  right: (_) @each @variable)
(declaration declarator: (init_declarator
  declarator: [(structured_binding_declarator) @pattern (reference_declarator (structured_binding_declarator) @pattern)] value: (_) @value)) @variable
(condition_clause value: (declaration type: (_) @type declarator: (_) @declarator value: (_) @value) @variable)
; `Cart cart(1)` and `Cart cart(size)`, which reads like a prototype.
(compound_statement (declaration type: (_) @type declarator: [(init_declarator) (function_declarator)] @declarator) @variable)
(declaration type: (_) @type declarator: (init_declarator value: (argument_list)) @declarator) @variable
(compound_statement (declaration type: (_) @type @new declarator: (init_declarator value: [(argument_list) (initializer_list)])))

(call_expression function: [(qualified_identifier) (template_function)] @name arguments: (_) @arguments) @call
((call_expression function: (qualified_identifier
  name: (template_function name: (_) @_f arguments: (template_argument_list . (_) @type)))) @new
  (#any-of? @_f "make_unique" "make_shared"))
((call_expression function: (template_function name: (_) @_f arguments: (template_argument_list . (_) @type))) @cast
  (#match? @_f "_cast$"))
(binary_expression left: (_) @object operator: ["+" "-" "*" "/"] @operator right: (_) @argument) @operation
; The last argument of `Cart cart(size, total())` reads like a parameter.
(compound_statement (declaration declarator: (function_declarator parameters: (parameter_list
  (parameter_declaration type: (_) @name declarator: (abstract_function_declarator)) @call))))
(new_expression type: (_) @type) @new

[(for_range_loop) (catch_clause)] @branch
; The body of `TEST_F(Fixture, Name)` is a method of its fixture.
((function_definition !type declarator: (function_declarator
  declarator: (identifier) @_macro parameters: (parameter_list . (parameter_declaration) @context))) @function
  (#match? @_macro "^(TYPED_TEST|TEST_[FP])$"))
