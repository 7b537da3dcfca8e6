(import_declaration) @import
[(comment) (multiline_comment)] @comment

(class_declaration name: (type_identifier) @name) @class
(class_declaration name: (type_identifier) body: (enum_class_body) @enumeration) @class
(class_declaration name: (type_identifier) (inheritance_specifier inherits_from: (_) @base)) @class
(class_declaration name: (user_type) @name) @extension
(class_declaration name: (user_type) (inheritance_specifier inherits_from: (_) @implements)) @extension
(protocol_declaration name: (_) @name) @interface
(protocol_declaration (inheritance_specifier inherits_from: (_) @base)) @interface
(typealias_declaration (type_identifier) @name "=" . (_) @type) @alias
(type_parameter . (type_identifier) @name (user_type)? @type) @typeparameter
(inheritance_constraint constrained_type: (_) @name @constraint (user_type) @type) @typeparameter

(function_declaration "func" . (simple_identifier) @name body: (_) @body) @function
(protocol_function_declaration "func" . (simple_identifier) @name) @function
(function_declaration "->" . (_) @result) @function
(protocol_function_declaration "->" . (_) @result) @function
(init_declaration "init" @name body: (_)? @body) @function
(parameter (simple_identifier) @name . ":" (_) @type .) @parameter
(function_declaration (parameter) @parameter . "=" @optional)
(lambda_parameter . (simple_identifier) @name) @parameter
(lambda_parameter ":" . (_) @type) @parameter
(lambda_literal) @lambda
(lambda_literal (statements (_) @value .)) @lambda
(enum_entry . name: (simple_identifier) @name) @variant
(enum_type_parameters [(user_type) (optional_type) (array_type) (dictionary_type) (function_type)] @type @parameter)

[(for_statement) (computed_property) (if_statement)] @scope
(property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation)? @type) @variable
(property_declaration value: (_) @value) @variable
(for_statement item: (pattern bound_identifier: (_) @name) collection: (_) @each @variable)
(property_declaration name: (pattern (pattern)) @pattern) @variable
(for_statement item: (pattern (pattern)) @pattern collection: (_) @each @variable)
(switch_statement expr: (_) @subject) @match
(switch_entry) @scope
(switch_entry (switch_pattern) @pattern) @scope
(ternary_expression if_true: (_) @value if_false: (_) @value) @same
(nil_coalescing_expression value: (_) @value if_nil: (_) @value) @same
(array_literal . element: (_) @value) @list
(tuple_expression value: (_) @value . value: (_)) @tuple
(tuple_expression value: (_) . value: (_) @value) @tuple
(_ bound_identifier: (simple_identifier) @name . "=" . (_) @value @variable)

((call_expression . [(simple_identifier) @name
  (navigation_expression target: (_) @object suffix: (navigation_suffix suffix: (simple_identifier) @name))]
  (call_suffix [(value_arguments) @arguments (lambda_literal) @argument]) @_suffix) @call (#not-match? @_suffix "^\\["))
(call_expression . (_) @object (call_suffix (value_arguments "["))) @index
(call_expression . (lambda_literal) @value) @call
(constructor_expression constructed_type: (_) @type) @new
(as_expression (as_operator) . (_) @type) @cast
(navigation_expression target: (_) @object suffix: (navigation_suffix suffix: (simple_identifier) @name)) @member

[(if_statement) (guard_statement) (for_statement) (while_statement) (switch_entry) (catch_block) (ternary_expression)
 (conjunction_expression) (disjunction_expression)] @branch
