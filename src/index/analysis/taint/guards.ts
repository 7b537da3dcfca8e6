import { dottedName, lastName, type Code } from "../../../languages/shared/program/model";
import { allWeaknesses, type Weakness } from "../../../languages/shared/taint";

/** That a condition makes a variable safe. */
export interface Guard {
  subject: Code;
  weaknesses: Weakness[];
}

const checksReceiver = /^(is(digit|alnum|alpha|numeric|decimal|identifier)|match)$/;
const checksArgument =
  /^(has|test|fullmatch|match|hasOwn|hasOwnProperty|isInteger|isSafeInteger|isFinite|is(UUID|Int|Numeric|Alphanumeric)|(is_?)(valid|safe|allowed)\w*)$/i;
const isConstant = (code: Code): boolean => code.kind === "text" || (code.kind === "literal" && /^\d/.test(code.value));

/** What is known to be safe where `condition` came out as `outcome`. */
export function guardsOf(condition: Code, outcome: boolean): Guard[] {
  const safe = (subject: Code | undefined, weaknesses = allWeaknesses): Guard[] =>
    subject ? subjects(subject, weaknesses) : [];
  if (condition.kind === "operation") {
    const { operator, operands } = condition;
    const [left, right] = operands;
    if (!left) return [];
    if (operator === "not") return guardsOf(left, !outcome);
    if (operator === (outcome ? "and" : "or")) return operands.flatMap((operand) => guardsOf(operand, outcome));
    if (!right) return [];
    if (operator === (outcome ? "==" : "!="))
      return isConstant(right) ? safe(left) : isConstant(left) ? safe(right) : [];
    if (operator === (outcome ? "is not" : "is") && left.kind === "call") return guardsOf(left, true);
    if (operator === (outcome ? "in" : "not in") && left.kind !== "text") return safe(left);
    if (operator === (outcome ? "not in" : "in") && left.kind === "text" && left.value === "..")
      return safe(right, ["path"]);
    return [];
  }
  if (condition.kind !== "call") return [];
  const name = lastName(condition) ?? "";
  const receiver = condition.callee.kind === "member" ? condition.callee.object : undefined;
  const last = condition.args.at(-1);
  if (!outcome) {
    if (name === "includes" && last?.kind === "text" && last.value === "..") return safe(receiver, ["path"]);
    return name === "isNaN" ? safe(last) : [];
  }
  if (/^(starts[wW]ith|is_relative_to)$/.test(name)) return safe(receiver, ["path", "request"]);
  if (name === "includes") return last?.kind === "text" ? [] : safe(last);
  // A pattern that is not tied to the end of the text lets anything follow it.
  const pattern = [receiver, ...condition.args].find((code) => code?.kind === "text" || code?.kind === "literal");
  if (/^(test|match)$/.test(name) && pattern && "value" in pattern && !/(\$|\\Z)(\/\w*)?$/.test(pattern.value))
    return [];
  if (checksReceiver.test(name) && (!last || last.kind === "literal")) return safe(receiver);
  return checksArgument.test(name) ? safe(last) : [];
}

/** Checking a URL's host makes the URL safe to request. */
function subjects(subject: Code, weaknesses: Weakness[]): Guard[] {
  if (subject.kind === "member" && /^(host|hostname|netloc|origin)$/.test(subject.name)) {
    const { object } = subject;
    const parsed = object.kind === "call" ? object.args[0] : object;
    return parsed
      ? [
          { subject: parsed, weaknesses: ["request"] },
          { subject, weaknesses },
        ]
      : [];
  }
  if (
    subject.kind === "call" &&
    /^(str|String|(os\.)?path\.(realpath|abspath|resolve))$/.test(dottedName(subject.callee) ?? "")
  )
    return subject.args.map((arg) => ({ subject: arg, weaknesses }));
  return [{ subject, weaknesses }];
}
