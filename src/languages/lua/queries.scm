(comment) @comment
((assignment_statement (expression_list . (_) @_value .)) @import (#match? @_value "^require\\s*[(]?\\s*[\"'][^\"']+[\"']\\s*[)]?([.]\\w+)*$"))
((chunk (function_call name: (identifier) @_f) @import) (#eq? @_f "require"))
(chunk (return_statement (expression_list (identifier))) @import)

; A table at the top of a file is a class, or a module.
([(chunk (variable_declaration (assignment_statement (variable_list . name: (identifier) @name .) (expression_list . value: (_) @_value .))) @class)
  (chunk (assignment_statement (variable_list . name: (identifier) @name .) (expression_list . value: (_) @_value .)) @class)]
  (#match? @_value "^([{]|setmetatable|\\w+ or [{]|[\\w.]+:extend[({])"))
(chunk (variable_declaration (assignment_statement (expression_list . (function_call name: (identifier) @_f
  arguments: (arguments (table_constructor (field name: (identifier) @_key value: (identifier) @base)) .))))) @class
  (#eq? @_f "setmetatable") (#eq? @_key "__index"))
(chunk (variable_declaration (assignment_statement (expression_list . (function_call
  name: (method_index_expression table: (_) @base method: (_) @_f))))) @class (#eq? @_f "extend"))

(function_declaration name: (identifier) @name body: (_)? @body) @function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name @static) body: (_)? @body) @function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name) body: (_)? @body) @function
(assignment_statement
  (variable_list . name: [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name @static)] .)
  (expression_list . value: (function_definition body: (_)? @body) .)) @function
(field name: (identifier) @name value: (function_definition body: (_)? @body)) @function
(function_declaration body: (block (return_statement (expression_list . (_) @value)))) @function
(function_declaration name: [(dot_index_expression) (method_index_expression)] @ignored)
(assignment_statement (variable_list (dot_index_expression) @ignored) (expression_list . value: (function_definition) .))
(parameters name: (identifier) @name @parameter)

[(function_definition) (do_statement) (for_statement) (while_statement) (if_statement)] @scope
((variable_declaration (assignment_statement (variable_list . name: (identifier) @name) (expression_list . value: (_) @value))) @variable
  (#not-match? @value "^(require|function)\\b|^([{]|setmetatable|\\w+ or [{]|[\\w.]+:extend[({])"))
(block (variable_declaration (assignment_statement (variable_list name: (identifier) @name)
  (expression_list . value: [(table_constructor) (function_call)] @value))) @variable (#not-match? @value "^require\\b"))
((assignment_statement (variable_list . (dot_index_expression table: (identifier) @_self field: (_) @name @field) .)
  (expression_list . value: (_) @value)) @variable (#eq? @_self "self") (#not-match? @value "^function\\b"))
(for_generic_clause (variable_list name: (identifier) @name)) @variable

((function_call name: (identifier) @name) @call (#not-eq? @name "setmetatable"))
(function_call name: [(dot_index_expression table: (_) @object field: (_) @name)
                      (method_index_expression table: (_) @object method: (_) @name)]) @call
((function_call name: (identifier) @_f arguments: (arguments (_) . (identifier) @type .)) @cast (#eq? @_f "setmetatable"))
(dot_index_expression table: (_) @object field: (_) @name) @member
[(arguments (identifier) @reference) (field value: (identifier) @reference)]

[(if_statement) (elseif_statement) (for_statement) (while_statement) (repeat_statement) "and" "or"] @branch
