import { modelClasses } from "../shared/bridges/models";
import type { BridgeRules, Recognizer } from "../shared/bridges/rules";
import { textOf } from "../shared/program/model";
import { goRouters } from "./routes";

const clue =
  /"(net\/http|os\/exec|C)"|go-chi|gin-gonic|labstack|gorilla\/mux|`(gorm|db|bson|json):"|\.(Publish|Subscribe)\(/;

const models = modelClasses((code, scope) => {
  const bases = code.bases.map((base) => scope.qualified(base)).join(" ");
  const tags = code.properties.flatMap(({ decorators }) => decorators.map(textOf)).join(" ");
  if (/\bgorm\b/.test(`${bases} ${tags}`)) return "GORM";
  return /\b(db|bson|json):"/.test(tags) ? "Go struct" : undefined;
});

const cgo: Recognizer = {
  call({ callee, line }, scope) {
    if (callee.kind === "member" && scope.qualified(callee.object) === "C")
      scope.facts.foreignCalls.push({ name: callee.name, mechanism: "cgo", line });
  },
};

export const bridges: BridgeRules = {
  hasClue: (source) => clue.test(source),
  recognizers: [goRouters, cgo, models],
  routers: [
    [/^net\/http\.NewServeMux$/, "net/http"],
    [/go-chi\/chi(\/v\d+)?\.New(Router|Mux)$/, "chi"],
    [/gin-gonic\/gin\.(Default|New)$/, "Gin"],
    [/gorilla\/mux\.NewRouter$/, "gorilla/mux"],
    [/labstack\/echo(\/v\d+)?\.New$/, "Echo"],
  ],
  chains: /^(Use|Route|Subrouter|With)$/,
  groups: /^(Group|PathPrefix)$/,
  requests: /^net\/http\.(Get|Post|PostForm|Head|NewRequest(WithContext)?)$/,
  launchers: /^os\/exec\.Command(Context)?$/,
};
