(package_clause (package_identifier) @name) @namespace
(import_spec) @import
(comment) @comment

(type_spec name: (_) @name) @class
(type_spec type: (interface_type) @contract) @class
(type_spec type: [(slice_type) (map_type) (array_type) (function_type)] @type) @class
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @embedded)))) @class
(type_spec type: (interface_type (type_elem . (_) @base .))) @class
(type_alias name: (_) @name type: (_) @type) @alias
(type_parameter_declaration name: (_) @name type: (_) @type) @typeparameter
(field_declaration name: (_) @name type: (_) @type) @variable

(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration name: (_)? @receiver type: (_) @owner))
  name: (_) @name
  body: (_)? @body) @function
(method_elem name: (_) @name) @function
(function_declaration result: (parameter_list (parameter_declaration type: (_) @result))) @function
(method_declaration result: (parameter_list (parameter_declaration type: (_) @result))) @function
(method_elem result: (parameter_list (parameter_declaration type: (_) @result))) @function
((function_declaration result: (_) @result) @function (#not-match? @result "^[(]"))
((method_declaration result: (_) @result) @function (#not-match? @result "^[(]"))
((method_elem result: (_) @result) @function (#not-match? @result "^[(]"))
(_ parameters: (parameter_list (_ type: (_) @type) @parameter))
(_ parameters: (parameter_list (_ name: (_) @name) @parameter))
(_ result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @variable))
(function_type) @ignored

[(block) (if_statement) (for_statement) (expression_case) (communication_case)] @scope
(type_switch_statement alias: (expression_list (identifier) @name) (type_case type: (_) @type) @scope)
(var_spec name: (identifier) @name type: (_)? @type) @variable
(var_spec value: (expression_list (_) @value)) @variable
(const_spec name: (identifier) @name type: (_)? @type) @variable
(const_spec value: (expression_list (_) @value)) @variable
; A constant that gives no value repeats the type of the first.
(const_declaration . (comment)* . (const_spec type: (_) @type value: (_) @_first) (const_spec !value) @variable (#match? @_first "iota"))
(short_var_declaration left: (expression_list (identifier) @name)) @variable
(short_var_declaration right: (expression_list (_) @value)) @variable
(range_clause left: (expression_list (identifier) @name) right: (_) @each @key) @variable
(receive_statement left: (expression_list . (identifier) @name) right: (_) @value) @variable
(unary_expression operator: "<-" operand: (_) @each) @same

(call_expression function: (identifier) @name) @call
(call_expression function: (selector_expression operand: (_) @object field: (_) @name)) @call
(call_expression function: [(identifier) (selector_expression)] type_arguments: (_) @typearguments) @call
; With one type argument, a call reads as an index or as a conversion.
(call_expression function: (index_expression operand: (identifier) @name index: (_) @typearguments)) @call
(call_expression function: (index_expression operand: (selector_expression operand: (_) @object field: (_) @name) index: (_) @typearguments)) @call
(type_conversion_expression type: (generic_type type: (_) @name type_arguments: (_) @typearguments) operand: (_) @argument) @call
(call_expression function: [(identifier) (selector_expression) (index_expression operand: [(identifier) (selector_expression)])]
  arguments: (_) @arguments) @call
(call_expression function: (func_literal) @value) @call
(func_literal result: (_)? @result body: (_) @body) @lambda
((call_expression function: (identifier) @_f arguments: (argument_list . (_) @type)) @cast (#any-of? @_f "new" "make"))
((call_expression function: (identifier) @_f arguments: (argument_list . (_) @value)) @same (#eq? @_f "append"))
(call_expression function: (parenthesized_expression (unary_expression operator: "*")) @type) @cast
(type_conversion_expression type: [(parenthesized_type) (slice_type)] @type) @cast
(composite_literal type: (_) @type) @new
; A table of cases, whose type has no name.
(composite_literal type: [(slice_type element: (struct_type) @value) (map_type value: (struct_type) @value)]) @list
(composite_literal type: [(slice_type element: (struct_type) @class) (map_type value: (struct_type) @class)])
(composite_literal type: (_ (struct_type (field_declaration_list (field_declaration name: (_)) @variable @field))))
(type_assertion_expression type: (_) @type) @cast
(selector_expression operand: (_) @object field: (_) @name) @member
(index_expression operand: (_) @object) @index
(slice_expression operand: (_) @value) @same
(literal_element (identifier) @reference)

[(if_statement) (for_statement) (expression_case) (type_case) (communication_case) "&&" "||"] @branch
