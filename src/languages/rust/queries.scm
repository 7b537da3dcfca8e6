[(use_declaration) (mod_item !body)] @import
((attribute_item) @import . (mod_item !body) @until (#match? @import "^#.path"))
[(line_comment) (block_comment)] @comment

(mod_item name: (_) @name body: (_) @body) @module
[(struct_item name: (_) @name) (union_item name: (_) @name)] @class
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @variant
(enum_variant body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @parameter))
(ordered_field_declaration_list type: (_) @type @unnamed @parameter)
(trait_item name: (_) @name) @interface
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base)) @interface
(impl_item trait: (_)? @implements type: (_) @name) @extension
((impl_item body: (declaration_list (type_item name: (_) @_name type: (_) @element))) @extension (#eq? @_name "Item"))
(type_item name: (_) @name type: (_) @type) @alias
(associated_type name: (_) @name bounds: (trait_bounds . (_) @type)) @alias
(type_parameter name: (_) @name default_type: (_)? @default) @typeparameter
(const_parameter name: (_) @name) @typeparameter
(type_parameter bounds: (trait_bounds (_) @type)) @typeparameter
(where_predicate left: (type_identifier) @name @constraint bounds: (trait_bounds (_) @type)) @typeparameter
(struct_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @variable))
(union_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @variable))
[(const_item name: (_) @name type: (_) @type) (static_item name: (_) @name type: (_) @type)] @variable

(function_item name: (_) @name @static return_type: (_)? @result body: (_) @body) @function
(function_signature_item name: (_) @name @static return_type: (_)? @result) @function
(_ parameters: (parameters (self_parameter) @instance)) @function
(macro_definition name: (_) @name @suffix) @function
; A macro that does what `?` does.
((macro_definition) @function @unwraps (#match? @unwraps "match [$]\\w+ [{]\\s*[$\\w:]*(Ok|Some)[(]\\w+[)] => \\w+,"))
(parameter pattern: (_) @pattern type: (_) @type) @parameter
(closure_expression return_type: (_)? @result body: (_) @value) @lambda
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (ref_pattern) (struct_pattern)
  (tuple_struct_pattern) (slice_pattern) "_"] @pattern @parameter)

[(block) (for_expression) (while_expression) (if_expression)] @scope
(if_expression "if" @scope condition: [(let_condition) (let_chain)] consequence: (_) @until)
(block (_expression) @value . "}") @scope
(block (expression_statement . (_) @value .) . "}") @scope
(unsafe_block (block) @value) @same
(if_expression consequence: (_) @value) @scope
(if_expression alternative: (else_clause (_) @value)) @scope
(match_expression value: (_) @subject) @match
(match_expression body: (match_block (match_arm) @value)) @match
(match_arm pattern: (match_pattern . (_) @pattern) value: (_) @value) @scope
(let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value) @variable
(let_declaration pattern: (identifier) @deferred !type !value) @variable
((let_declaration pattern: (identifier) @deferred !type value: (_) @_empty) @variable (#match? @_empty "^(None|\\w+::(new|default)[(][)]|\\w+::with_capacity[(].*[)]|vec_[(][)])$"))
((call_expression function: (field_expression value: (identifier) @assigned field: (_) @_adds) arguments: (arguments . (_) @item . (_)? @item .)) @variable
  (#any-of? @_adds "push" "push_back" "push_front" "insert"))
(assignment_expression left: (identifier) @assigned right: (_) @value) @variable
(let_condition pattern: (_) @pattern value: (_) @value) @variable
(for_expression pattern: (_) @pattern value: (_) @each @variable)

(call_expression function: [(identifier) (scoped_identifier)] @name arguments: (_) @arguments) @call
(call_expression function: (generic_function function: [(identifier) (scoped_identifier)]) @name arguments: (_) @arguments) @call
(call_expression function: (field_expression value: (_) @object field: (_) @name) arguments: (_) @arguments) @call
(call_expression function: (generic_function function: (field_expression value: (_) @object field: (_) @name)
  type_arguments: (_) @typearguments) arguments: (_) @arguments) @call
(call_expression function: (parenthesized_expression) @value) @call
((call_expression function: (identifier) @_macro arguments: (arguments . (_) @each .)) @same (#match? @_macro "^(try\\w*|tri|ready)_$"))
((call_expression function: (identifier) @_macro arguments: (arguments . (_) @value)) @list (#eq? @_macro "vec_"))
(macro_invocation macro: (_) @name "!" @suffix) @call
(token_tree (identifier) @call . (token_tree . "(" @tokens))
(token_tree "fn" . (identifier) @ignored)
(struct_expression name: (_) @type) @new
(field_expression value: (_) @object field: (_) @name) @member
(index_expression . (_) @object) @index
(index_expression . (_) @value (range_expression)) @same
(try_expression (_) @each) @same
(binary_expression left: (_) @object operator: ["+" "-" "*" "/"] @operator right: (_) @argument) @operation
(type_cast_expression type: (_) @type) @cast
(range_expression) @list @lazy
(tuple_expression (_) @value) @tuple
(array_expression . (_) @value) @list
(field_initializer value: [(identifier) (scoped_identifier)] @reference)

[(if_expression) (for_expression) (while_expression) (match_arm) "&&"] @branch
(binary_expression "||" @branch)
