/** The read-only subset of Cypher, for Peggy. It yields the trees of syntax.ts. */
export const grammar = String.raw`
{
  const node = (kind, fields) => ({ kind, at: offset(), ...fields });
  const chain = (head, tail) =>
    tail.reduce((left, [[operator, at], right]) => ({ kind: "binary", at, operator, left, right }), head);
  const unsupported = (what) => error(what + " is not supported");
}

Query = _ head:Part tail:(_ UNION all:(_ ALL)? _ part:Part { return { at: offset(), all: !!all, part }; })* _ (";" _)?
  { return { head, tail }; }

Part = clauses:(@Clause _)* RETURN _ result:Projection (_ Refused)? { return { clauses, result }; }

Clause
  = optional:(OPTIONAL _)? MATCH _ patterns:Pattern|1.., _ "," _| where:(_ @Where)?
    { return node("match", { optional: !!optional, patterns, where }); }
  / WITH _ projection:Projection where:(_ @Where)? { return node("with", { projection, where }); }
  / UNWIND _ list:Expression _ AS _ name:Variable { return node("unwind", { list, name }); }
  / Refused

Refused
  = &[a-z]i word:Word &{ return /^(create|merge|set|delete|detach|remove|drop|foreach|load|insert|alter)$/i.test(word); }
    { error(word.toUpperCase() + " is not supported: the graph is read-only"); }
  / &[a-z]i word:Word &{ return /^(call|show|use|explain|profile|using|yield)$/i.test(word); } { unsupported(word.toUpperCase()); }

Where = WHERE _ @Expression

Projection = distinct:(DISTINCT _)? body:ProjectionBody order:(_ ORDER _ BY _ @SortKey|1.., _ "," _|)?
  skip:(_ SKIP _ @Integer)? limit:(_ LIMIT _ @Integer)?
  { return { at: offset(), distinct: !!distinct, ...body, order: order ?? [], skip, limit }; }

ProjectionBody
  = "*" items:(_ "," _ @Item)* { return { star: true, items }; }
  / items:Item|1.., _ "," _| { return { star: false, items }; }

Item = written:(value:Expression { return { value, text: text() }; }) alias:(_ AS _ @Name)? { return { ...written, alias }; }

SortKey = value:Expression descending:(_ @(DESC { return true; } / ASC { return false; }))?
  { return { value, descending: !!descending }; }

Pattern
  = Variable _ "=" { unsupported("A path variable"); }
  / name:Word _ "(" &{ return /shortestPath/i.test(name); } { unsupported(name); }
  / head:NodePattern steps:(_ @Step)* { return { nodes: [head, ...steps.map((s) => s.to)], relationships: steps.map((s) => s.via) }; }

Step = via:Relationship _ to:NodePattern { return { via, to }; }

NodePattern = "(" _ name:(@Variable _)? labels:(@Labels _)* properties:(@Map _)? ")"
  { return { at: offset(), name, labels, properties: properties?.entries ?? [] }; }

Labels = ":" _ @(name:Name { return { at: offset(), name }; })|1.., _ "|" _ (":" _)?|

Relationship = left:("<" _)? "-" _ detail:("[" _ @Detail "]" _)? "-" right:(_ ">")?
  { return { at: offset(), name: null, types: [], hops: null, properties: [], ...detail, direction: !left === !right ? "either" : left ? "left" : "right" }; }

Detail = name:(@Variable _)? types:(@Labels _)? hops:(@Hops _)? properties:(@Map _)?
  { return { name, types: types ?? [], hops, properties: properties?.entries ?? [] }; }

Hops
  = "*" _ min:(@Integer _)? ".." max:(_ @Integer)? { return { min: min ?? 1, max }; }
  / "*" exactly:(_ @Integer)? { return { min: exactly ?? 1, max: exactly }; }

Expression "an expression" = head:Xor tail:(_ @(OR { return ["OR", offset()]; }) _ @Xor)* { return chain(head, tail); }
Xor = head:And tail:(_ @(XOR { return ["XOR", offset()]; }) _ @And)* { return chain(head, tail); }
And = head:Not tail:(_ @(AND { return ["AND", offset()]; }) _ @Not)* { return chain(head, tail); }
Not = NOT _ operand:Not { return node("not", { operand }); } / Comparison

// a < b < c means a < b AND b < c.
Comparison = head:Predicate tail:(_ @(operator:("<>" / "!=" { return "<>"; } / "<=" / ">=" / "<" / ">" / @"=" !"~") { return [operator, offset()]; }) _ @Predicate)* {
  const pairs = tail.map((step, at) => chain(at ? tail[at - 1][1] : head, [step]));
  return pairs.length ? chain(pairs[0], pairs.slice(1).map((pair) => [["AND", pair.at], pair])) : head;
}

Predicate = head:Sum tail:(_ @PredicateTail)* { return tail.reduce((left, apply) => apply(left), head); }
PredicateTail
  = IS _ not:(NOT _)? NULL { const at = offset(); return (operand) => ({ kind: "isNull", at, operand, negated: !!not }); }
  / operator:("=~" / IN { return "IN"; } / CONTAINS { return "CONTAINS"; } / STARTS _ WITH { return "STARTS WITH"; } / ENDS _ WITH { return "ENDS WITH"; })
    _ right:Sum { const at = offset(); return (left) => chain(left, [[[operator, at], right]]); }

Sum = head:Product tail:(_ @(operator:[+-] { return [operator, offset()]; }) _ @Product)* { return chain(head, tail); }
Product = head:Power tail:(_ @(operator:[*/%] { return [operator, offset()]; }) _ @Power)* { return chain(head, tail); }
Power = head:Signed tail:(_ @("^" { return ["^", offset()]; }) _ @Signed)* { return chain(head, tail); }
Signed = "-" _ operand:Signed { return node("negate", { operand }); } / Postfix

Postfix = head:Atom tail:(_ @PostfixTail)* { return tail.reduce((subject, fields) => ({ ...fields, subject }), head); }
PostfixTail
  = "." _ name:Name { return node("property", { name }); }
  / "[" _ (Expression _)? ".." { unsupported("A list slice"); }
  / "[" _ index:Expression _ "]" { return node("index", { index }); }
  / labels:Labels { return node("hasLabel", { labels }); }
  / "{" { unsupported("A map projection or subquery"); }

Atom
  = Number
  / value:String { return node("literal", { value }); }
  / TRUE { return node("literal", { value: true }); }
  / FALSE { return node("literal", { value: false }); }
  / NULL { return node("literal", { value: null }); }
  / "$" { error("A parameter is not supported: write the value in the query"); }
  / CASE _ subject:(!WHEN @Expression _)? branches:(WHEN _ @Expression _ THEN _ @Expression _)+ otherwise:(ELSE _ @Expression _)? END
    { return node("case", { subject, branches, otherwise }); }
  / EXISTS _ "{" _ (MATCH _)? patterns:Pattern|1.., _ "," _| where:(_ @Where)? _ "}" { return node("exists", { patterns, where }); }
  / "count"i _ "(" _ "*" _ ")" { return node("call", { name: "count", args: [], distinct: false, star: true }); }
  / name:$(Word ("." Word)*) _ "(" _ distinct:(DISTINCT _)? args:Expression|.., _ "," _| _ (")" / (WHERE / "|") { unsupported(name + "()"); })
    { return node("call", { name, args, distinct: !!distinct, star: false }); }
  / "[" _ items:Expression|.., _ "," _| _ ("]" / (WHERE / "|") { unsupported("A list comprehension"); }) {
      // Without WHERE or a bar, [x IN list] is still a comprehension, and not a list of one truth value.
      if (items.length === 1 && items[0].operator === "IN" && items[0].left.kind === "variable") unsupported("A list comprehension");
      return node("list", { items });
    }
  / Map
  / head:NodePattern steps:(_ @Step)+
    { return node("exists", { patterns: [{ nodes: [head, ...steps.map((s) => s.to)], relationships: steps.map((s) => s.via) }], where: null }); }
  / "(" _ @Expression _ ")"
  / name:Variable { return node("variable", { name }); }

Map = "{" _ entries:(@Name _ ":" _ @Expression)|.., _ "," _| _ "}" { return node("map", { entries }); }

Number = digits:$([0-9]+ ("." [0-9]+)? ("e"i [+-]? [0-9]+)?) !Letter {
  const integer = /^\d+$/.test(digits);
  if (/^0\d/.test(digits)) unsupported("A number with a leading zero");
  if (!(integer ? Number.isSafeInteger : Number.isFinite)(Number(digits))) error("This number is too large");
  return node("literal", { value: Number(digits), integer });
}
Integer "a whole number" = digits:$[0-9]+ !Letter { return Math.min(Number(digits), Number.MAX_SAFE_INTEGER); }

String
  = "'" parts:($[^'\\]+ / Escape)* "'" { return parts.join(""); }
  / '"' parts:($[^"\\]+ / Escape)* '"' { return parts.join(""); }
  / ['"] { error("This string is not closed"); }
Escape
  = "\\u" hex:$[0-9a-f]i|4| { return String.fromCharCode(parseInt(hex, 16)); }
  / "\\" char:. { return { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", "\\": "\\", "'": "'", '"': '"' }[char] ?? "\\" + char; }

Variable "a name" = Quoted / word:Word !{ return /^(match|optional|where|with|return|unwind|union|order|skip|limit|as|and|or|xor|not|in|is|null|true|false|case|when|then|else|distinct|contains)$/i.test(word); } { return word; }
Name "a name" = Quoted / Word
Quoted = "\x60" @$[^\x60]+ "\x60"
Word "a name" = $([a-z_\u00c0-\u1fff\u3040-\ud7ff]i Letter*)
Letter = [a-z0-9_\u00c0-\u1fff\u3040-\ud7ff]i

_ "space" = ([ \t\r\n\u00a0\ufeff] / "//" [^\r\n]* / "/*" (!"*/" .)* "*/")*

ASC "ASC" = ("ASCENDING"i / "ASC"i) !Letter
DESC "DESC" = ("DESCENDING"i / "DESC"i) !Letter
${`ALL AND AS BY CASE CONTAINS DISTINCT ELSE END ENDS EXISTS FALSE IN IS LIMIT MATCH NOT NULL OPTIONAL OR ORDER RETURN SKIP
  STARTS THEN TRUE UNION UNWIND WHEN WHERE WITH XOR`
  .split(/\s+/)
  .map((word) => `${word} "${word}" = "${word}"i !Letter`)
  .join("\n")}
`;
