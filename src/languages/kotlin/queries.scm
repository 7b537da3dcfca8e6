(package_header (qualified_identifier) @name) @namespace
(import (qualified_identifier)) @import
[(line_comment) (block_comment)] @comment

[(class_declaration name: (_) @name) (object_declaration name: (_) @name)] @class
(class_declaration "interface" @contract) @class
(class_declaration (enum_class_body) @enumeration) @class
(_ name: (_) (delegation_specifiers (delegation_specifier
  [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation (user_type) @base)]))) @class
(object_literal (delegation_specifiers (delegation_specifier (_) @base))) @class
(class_declaration name: (_) @type (enum_class_body (enum_entry (identifier) @name @variable)))
(type_alias type: (_) @name [(user_type) (function_type)] @type) @alias
(type_parameter (identifier) @name (user_type)? @type) @typeparameter
(class_parameter (identifier) @name . [(user_type) (nullable_type) (function_type)] @type) @parameter

(function_declaration name: (_) @name (function_body)? @body) @function
(function_declaration [(user_type) (nullable_type)] @owner . name: (_)) @function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type) (function_type)] @result) @function
(function_declaration (function_body "=" (_) @value)) @function
(secondary_constructor "constructor" @name (block)? @body) @function
(function_value_parameters (parameter (identifier) @name (_) @type) @parameter)
(function_value_parameters (parameter) @parameter . "=" @optional)
(function_value_parameters (parameter_modifiers) . (parameter) @optional @parameter)
((function_value_parameters (parameter_modifiers) @rest . (parameter) @parameter) (#eq? @rest "vararg"))
(lambda_parameters (variable_declaration (identifier) @name (_)? @type) @parameter)
(lambda_parameters (multi_variable_declaration) @pattern @parameter)
(lambda_literal) @lambda
(lambda_literal (_) @value . "}") @lambda

[(when_entry) (catch_block) (if_expression) (block) (for_statement) (getter) (setter)] @scope
(property_declaration (variable_declaration (identifier) @name (_)? @type)) @variable
(property_declaration "=" . (_) @value) @variable
(property_declaration (multi_variable_declaration) @pattern) @variable
(property_declaration [(property_delegate (_) @value) (getter (function_body "=" (_) @value))]) @variable
(for_statement (multi_variable_declaration) @pattern . (_) @each @variable)
(catch_block (identifier) @name . (user_type) @type) @scope
; A value that has been tested is of the tested type.
(when_expression (when_subject . (identifier) @name .) (when_entry . (type_test "is" (_) @type)) @scope)
(if_expression condition: [(is_expression left: (identifier) @name "is" right: (_) @type)
  (binary_expression left: (is_expression left: (identifier) @name "is" right: (_) @type) operator: "&&")]) @scope
(block (if_expression condition: (is_expression left: (identifier) @name "!is" right: (_) @type) ")" .
  [(return_expression) (throw_expression)] @scope) "}" @until)
(if_expression condition: (_) ")" . (_) @value) @scope
(if_expression "else" . (_) @value) @scope
(when_expression (when_entry) @value) @match
(when_entry "->" . (_) @value) @scope
(try_expression . (block) @value) @same
(block (_) @value . "}") @scope
(property_declaration [(user_type) (nullable_type)] @self . (variable_declaration) (getter) @scope)
(binary_expression left: (_) @value operator: "?:" right: (_) @value) @same
(for_statement (variable_declaration (identifier) @name) . (_) @each @variable)

(call_expression . [(identifier) @name (navigation_expression . (_) @object (identifier) @name .)]
  [(value_arguments) @arguments (annotated_lambda) @argument]) @call
(call_expression . (call_expression . [(identifier) @name (navigation_expression . (_) @object (identifier) @name .)]
  (value_arguments) @arguments) . (annotated_lambda) @argument) @call
(infix_expression . (_) @object . (identifier) @name . (_) @argument) @call
(callable_reference (user_type) @object (identifier) @name) @member
(callable_reference . (identifier) @reference .)
(this_expression (identifier) @type (#match? @type "^[A-Z]")) @cast
(binary_expression left: (_) @object operator: ["+" "-" "*" "/"] @operator right: (_) @argument) @operation
(as_expression right: (_) @type) @cast
(navigation_expression . (_) @object (identifier) @name .) @member
(index_expression . (_) @object) @index

[(if_expression) (for_statement) (while_statement) (do_while_statement) (when_entry) (catch_block) "&&" "||"] @branch
