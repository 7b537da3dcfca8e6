((command name: (command_name) @_f argument: (_)) @import (#any-of? @_f "source" "."))
(comment) @comment

(function_definition name: (_) @name body: (_) @body) @function
(program (variable_assignment name: (variable_name) @name) @variable)
(command name: (command_name (word) @name)) @call

[(if_statement) (elif_clause) (for_statement) (c_style_for_statement) (while_statement) (case_item) "&&" "||"] @branch
