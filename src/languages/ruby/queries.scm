((call !receiver method: (identifier) @_f arguments: (argument_list . (string))) @import (#any-of? @_f "require" "require_relative"))
(comment) @comment

(class name: (_) @name superclass: (superclass (_) @base)?) @class
(module name: (_) @name) @module
((class body: (body_statement (call !receiver method: (_) @_f arguments: (argument_list (_) @implements)))) @class
  (#any-of? @_f "include" "prepend" "extend"))
((module body: (body_statement (call !receiver method: (_) @_f arguments: (argument_list (_) @implements)))) @module
  (#any-of? @_f "include" "prepend" "extend"))

[(method name: (_) @name body: (_)? @body) (singleton_method name: (_) @name body: (_)? @body)] @function
(singleton_class body: (body_statement (method name: (_) @static) @function))
(method body: (body_statement [(call) (identifier) (instance_variable) (array) (operator_assignment)] @value .)) @function
(operator_assignment left: (instance_variable) right: (_) @value) @same
(singleton_method body: (body_statement [(call) (identifier)] @value .)) @function
([(method_parameters (identifier) @name @parameter) (block_parameters (identifier) @name @parameter)
  (lambda_parameters (identifier) @name @parameter)])
[(optional_parameter name: (_) @name) (keyword_parameter name: (_) @name) (splat_parameter name: (_) @name)
 (hash_splat_parameter name: (_) @name) (block_parameter name: (_) @name)] @parameter

[(block) (do_block) (lambda)] @lambda
(block body: (block_body (_) @value .)) @lambda
(call method: [(identifier) (constant)] block: (_) @argument) @call
(array . (_) @value) @list
(element_reference object: (_) @object) @index
(binary left: (_) @value operator: "||" right: (_) @value) @same
(assignment left: [(identifier) @name @local (constant) @name] right: (_) @value) @variable
[(assignment left: (instance_variable) @name @field right: (_) @value)
 (operator_assignment left: (instance_variable) @name @field right: (_) @value)] @variable
(left_assignment_list (identifier) @name @local) @variable
(exception_variable (identifier) @name) @variable

(call receiver: (_)? @object method: [(identifier) (constant)] @name) @call
([(body_statement (identifier) @reference) (block_body (identifier) @reference) (then (identifier) @reference)
  (else (identifier) @reference) (program (identifier) @reference) (interpolation (identifier) @reference)
  (argument_list [(identifier) (constant) (scope_resolution)] @reference) (binary (identifier) @reference)
  (pair (identifier) @reference) (begin (identifier) @reference) (ensure (identifier) @reference) (do (identifier) @reference)
  (array (identifier) @reference) (unary (identifier) @reference) (range (identifier) @reference)
  (conditional (identifier) @reference) (parenthesized_statements (identifier) @reference) (pattern (identifier) @reference)
  (splat_argument (identifier) @reference) (hash_splat_argument (identifier) @reference) (block_argument (identifier) @reference)
  (element_reference (identifier) @reference) (rescue_modifier (identifier) @reference)])
([(assignment right: (identifier) @reference) (operator_assignment right: (identifier) @reference)
  (optional_parameter value: (identifier) @reference) (keyword_parameter value: (identifier) @reference)
  (case value: (identifier) @reference) (method body: (identifier) @reference) (if_modifier body: (identifier) @reference)
  (unless_modifier body: (identifier) @reference) (while_modifier body: (identifier) @reference)])
(_ condition: (identifier) @reference)

[(if) (elsif) (unless) (while) (until) (for) (when) (rescue) (conditional) (if_modifier) (unless_modifier) "&&" "||"] @branch
