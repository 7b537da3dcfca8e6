(package_clause name: (_) @name) @namespace
(import_declaration) @import
[(comment) (block_comment)] @comment

(class_definition name: (_) @name) @class
(object_definition name: (_) @name @merged) @class
(trait_definition name: (_) @name) @interface
(enum_definition name: (_) @name) @enum
(class_definition extend: (extends_clause type: [(type_identifier) (generic_type) (stable_type_identifier)] @base)) @class
(object_definition extend: (extends_clause type: [(type_identifier) (generic_type) (stable_type_identifier)] @base)) @class
(trait_definition extend: (extends_clause type: [(type_identifier) (generic_type) (stable_type_identifier)] @base)) @interface
[(full_enum_case name: (_) @name) (simple_enum_case name: (_) @name)] @variant
(instance_expression . (_) @base (template_body) @class)
(extension_definition parameters: (parameters . (parameter name: (_) @receiver type: (_) @name))) @extension
((class_definition (modifiers) @_modifiers class_parameters: (class_parameters . (class_parameter name: (_) @receiver type: (_) @name) .)
  body: (_) @extension) (#match? @_modifiers "implicit"))
(type_definition name: (_) @name type: (_) @type) @alias
(type_parameters name: (identifier) @name @typeparameter)
(type_parameters name: (identifier) @name @typeparameter . bound: (upper_bound type: (_) @type))
(type_parameters [(covariant_type_parameter name: (_) @name) (contravariant_type_parameter name: (_) @name)] @typeparameter)
(class_parameter name: (_) @name type: (_) @type) @parameter

(function_definition name: (_) @name return_type: (_)? @result body: (_) @body @value) @function
(function_declaration name: (_) @name return_type: (_)? @result) @function
(function_definition parameters: (parameters (parameter name: (_) @name type: (_) @type) @parameter))
(function_declaration parameters: (parameters (parameter name: (_) @name type: (_) @type) @parameter))
(function_definition parameters: (parameters) . parameters: (parameters (parameter) @optional @parameter))
(lambda_expression (_) @value .) @lambda
(lambda_expression parameters: [(identifier) @name @parameter (wildcard) @parameter])
(binding name: (_) @name type: (_)? @type) @parameter
(call_expression arguments: (case_block (case_clause) @value) @cases @lambda)
; In `items.map(_.price)`, the argument is a function of `_`.
([(arguments [(field_expression) (call_expression) (infix_expression)] @value @lambda)
  (block . [(field_expression) (call_expression) (infix_expression)] @value @lambda .)] (#match? @value "^_[. ]"))

[(block) (indented_block) (for_expression)] @scope
(block (_) @value . "}") @scope
(indented_block (_) @value .) @scope
(match_expression value: (_) @subject) @match
(match_expression body: (_ (case_clause) @value)) @match
(case_clause pattern: (_) @pattern) @scope
(case_clause body: (_) @value .) @scope
[(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value)
 (var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value)
 (val_declaration name: (_) @name type: (_) @type)
 (val_definition pattern: [(tuple_pattern) (case_class_pattern)] @pattern value: (_) @value)
 (enumerator . (_) @pattern "<-" (_) @each) (enumerator . (_) @pattern "=" (_) @value)] @variable

(call_expression function: [(identifier) @name (field_expression value: (_) @object field: (_) @name)]
  arguments: [(arguments) @arguments (block) @argument (case_block) @argument]) @call
(call_expression function: (generic_function function: [(identifier) @name (field_expression value: (_) @object field: (_) @name)]
  type_arguments: (_) @typearguments) arguments: [(arguments) @arguments (block) @argument]) @call
((generic_function function: (field_expression field: (_) @_f) type_arguments: (type_arguments . (_) @type)) @cast (#eq? @_f "asInstanceOf"))
(call_expression function: (call_expression) @value) @same
((infix_expression left: (_) @object operator: (_) @name right: (_) @argument) @call (#not-match? @name "^([=!<>]=|&&|[|][|])$|:$"))
(instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @type arguments: (_)? @arguments) @new
(field_expression value: (_) @object field: (_) @name) @member
((infix_expression operator: (_) @_prepends right: (_) @value) @same (#match? @_prepends ":$"))
(if_expression consequence: (_) @value alternative: (_)? @value) @same
(tuple_expression (_) @value) @tuple
[(block (identifier) @reference) (indented_block (identifier) @reference) (interpolation (identifier) @reference)
 (infix_expression left: (identifier) @reference) (infix_expression right: (identifier) @reference)]

[(if_expression) (for_expression) (while_expression) (case_clause)] @branch
