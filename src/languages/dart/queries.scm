; This grammar's trees are flat: a body follows its signature, and each step of `a.b().c` follows the one before.
[(import_or_export) (part_directive) (part_of_directive)] @import
[(comment) (documentation_comment)] @comment

(class_definition name: (_) @name) @class
(class_definition superclass: (superclass [(type_identifier) @base (mixins (type_identifier) @base)])) @class
(class_definition interfaces: (interfaces (type_identifier) @implements)) @class
(mixin_declaration (identifier) @name) @class
(mixin_declaration (type_identifier) @base) @class
(enum_declaration name: (_) @name) @enum
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @name @variable)))
(extension_declaration class: (type_identifier) @name) @extension
(type_alias . (type_identifier) @name "=" @type.rest) @alias
(type_parameter . (type_identifier) @name (type_bound (type_identifier) @type)?) @typeparameter

((function_signature (type_identifier)? @result name: (_) @name) @function . (function_body) @body @until)
((getter_signature (type_identifier)? @result name: (_) @name @getter) @function . (function_body) @body @until)
((method_signature [(function_signature (type_identifier)? @result name: (_) @name)
                    (getter_signature (type_identifier)? @result name: (_) @name @getter)
                    (setter_signature name: (_) @name)
                    (constructor_signature (identifier) @name . parameters: (_))
                    (factory_constructor_signature . (identifier) @result (identifier)? @name . (formal_parameter_list))]) @function
  . (function_body) @body @until)
((method_signature (constructor_signature . (identifier) @result @static)) @function . (function_body) @until)
((method_signature (factory_constructor_signature . (identifier) @result @name . (formal_parameter_list))) @function . (function_body) @body @until)
(declaration [(function_signature (type_identifier)? @result name: (_) @name)
              (getter_signature (type_identifier)? @result name: (_) @name @getter)
              (constructor_signature (identifier) @name . parameters: (_))
              (constant_constructor_signature (identifier) @name . (formal_parameter_list))]) @function
(declaration [(constructor_signature . (identifier) @result @static) (constant_constructor_signature (identifier) @result @static . "." )]) @function
(formal_parameter) @parameter
(formal_parameter [(type_identifier) (function_type)]? @type (identifier) @name .) @parameter
(function_expression body: (_) @body @value) @lambda

[(block) (for_statement) (if_statement) (switch_statement_case)] @scope
(declaration [(type_identifier) (function_type)]? @type
  [(initialized_identifier_list (initialized_identifier . (identifier) @name "="? @value.rest) @variable)
   (static_final_declaration_list (static_final_declaration . (identifier) @name "=" @value.rest) @variable)])
(program [(initialized_identifier_list (initialized_identifier . (identifier) @name "="? @value.rest) @variable)
          (static_final_declaration_list (static_final_declaration . (identifier) @name "=" @value.rest) @variable)])
(initialized_variable_definition [(type_identifier) (function_type)]? @type name: (_) @name "="? @value.rest) @variable
(for_loop_parts (type_identifier)? @type name: (_) @name "in" @each.rest) @variable
(if_statement [(object_pattern) (variable_pattern)] @pattern @variable)
(switch_statement_case [(object_pattern) (variable_pattern)] @pattern @variable)

([(identifier) (this) (super)] @reference . [(selector [(unconditional_assignable_selector) (conditional_assignable_selector) "!"])
  (unconditional_assignable_selector) (cascade_section)])
((identifier) @name @call . (selector (argument_part (arguments) @arguments)) @until)
((selector [(unconditional_assignable_selector (identifier) @name) (conditional_assignable_selector (identifier) @name)]) @chained @call
  . (selector (argument_part (arguments) @arguments)) @until)
((super) . (unconditional_assignable_selector (identifier) @name) @chained @call . (selector (argument_part (arguments) @arguments)) @until)
(selector [(unconditional_assignable_selector (identifier) @name) (conditional_assignable_selector (identifier) @name)]) @chained @member
(selector [(unconditional_assignable_selector (index_selector)) (conditional_assignable_selector (index_selector))]) @chained @index
(cascade_section (cascade_selector (identifier) @name) . (argument_part (arguments) @arguments)) @cascade @call
[(new_expression (type_identifier) @type (arguments) @arguments) (const_object_expression (type_identifier) @type (arguments) @arguments)] @new
(parenthesized_expression (type_cast_expression (type_cast (type_identifier) @type))) @cast
(conditional_expression ":" @value.rest) @same
(if_null_expression . (identifier) @value . "??") @same
(if_null_expression "??" @value.rest) @same
(parenthesized_expression "(" @value.rest . [(unary_expression) (if_null_expression) (conditional_expression)]) @same
(if_statement (type_test_expression . (identifier) @name . (type_test (is_operator) @_is (type_identifier) @type)) (#eq? @_is "is")) @scope
(list_literal (type_arguments . (type_identifier) @value)) @list

[(if_statement) (for_statement) (while_statement) (do_statement) (catch_clause) (conditional_expression)
 (switch_statement_case) (logical_and_expression) (logical_or_expression)] @branch
