import type { Call } from "../program/model";
import { FileContext } from "./file-context";

export const routerNames = /(^|\.)(app|server|fastify|instance|routes?|\w*[rR]outer)$/;

/** `addRoutes(api)`: what the function declares on its parameter belongs to the router that it is given. */
export function passRouter({ callee, args, line }: Call, scope: FileContext): void {
  args.forEach((arg, place) => {
    if (!scope.isRouter(arg) && !(arg.kind === "name" && routerNames.test(arg.name))) return;
    const child = scope.reference(callee);
    if (child) scope.facts.mounts.push({ parent: scope.reference(arg), child: `${child}.${place}`, prefix: [], line });
  });
}
