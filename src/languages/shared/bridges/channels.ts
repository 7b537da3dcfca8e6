import { dottedName, itemsOf, lastName, optionOf, type Call, type Code } from "../program/model";
import type { ChannelFact, Handler } from "./facts";
import { decoratorOf, type FileContext } from "./file-context";
import type { Recognizer } from "./rules";

export interface ChannelRule {
  /** Tested against what is called, through the file's imports. */
  callee: RegExp;
  role: ChannelFact["role"];
  broker: string;
  /** Where the topic is: these options, else this argument, else the receiver itself stands for it. */
  options?: string[];
  place?: number | "receiver";
}

const calls: ChannelRule[] = [
  {
    callee: /(producer|kafka)\w*\.(send|send_and_wait|produce)$/i,
    role: "publish",
    broker: "kafka",
    options: ["topic"],
  },
  {
    callee: /(consumer\w*\.subscribe|KafkaConsumer)$/i,
    role: "consume",
    broker: "kafka",
    options: ["topic", "topics"],
  },
  { callee: /\.basic_publish$/, role: "publish", broker: "amqp", options: ["routing_key"], place: 1 },
  { callee: /\.(sendToQueue|convertAndSend)$/, role: "publish", broker: "amqp" },
  { callee: /\.(basic_consume|consume)$/, role: "consume", broker: "amqp", options: ["queue"] },
  { callee: /\.[pP]ublish$/, role: "publish", broker: "pubsub" },
  { callee: /\.p?[sS]ubscribe$/, role: "consume", broker: "pubsub" },
  { callee: /\.(emit|emitAsync)$/, role: "publish", broker: "event" },
  { callee: /\.(on|once|addListener)$/, role: "consume", broker: "event" },
];

const listeners: [decorator: RegExp, broker: string][] = [
  [/^KafkaListener$/, "kafka"],
  [/^(RabbitListener|JmsListener|SqsListener)$/, "amqp"],
  [/^(EventPattern|MessagePattern|subscriber)$/, "pubsub"],
  [/^(OnEvent|SubscribeMessage|on)$/, "event"],
];

/** Queues, topics, tasks, signals and events: who publishes, and who consumes. */
export const channels: Recognizer = {
  call(call, scope) {
    const { callee, args, line } = call;
    const name = scope.qualified(callee);
    const rule = [...(scope.rules.channels ?? []), ...calls].find((it) => it.callee.test(name));
    if (!rule) return;
    const { role, broker, options = [], place = 0 } = rule;
    const handler = role === "consume" ? consumerOf(call, place === "receiver" ? 0 : 1, scope) : undefined;
    if (place === "receiver") {
      const identity = callee.kind === "member" && scope.reference(callee.object);
      if (identity) scope.facts.channels.push({ role, broker, topic: { identity }, line, handler });
      return;
    }
    const topic = optionOf(call, ...options) ?? args[lastName(args[0]) === "ctx" ? 1 : place];
    addTopics(topic, { role, broker, line, handler }, scope);
  },
  routine(routine, scope) {
    const { line, name } = routine;
    const consumer = { role: "consume", line, handler: { line, name } } as const;
    for (const [decorator, broker] of listeners) {
      const found = decoratorOf(routine, decorator);
      if (found)
        addTopics(
          found.args[0] ?? optionOf(found, "topics", "queues", "destination", "value"),
          { ...consumer, broker },
          scope,
        );
    }
  },
};

function addTopics(topics: Code | undefined, fact: Omit<ChannelFact, "topic">, scope: FileContext): void {
  for (const topic of itemsOf(topics))
    if (topic.kind !== "function") scope.facts.channels.push({ ...fact, topic: scope.template(topic) });
}

/** The callback, or else the function that subscribes and then reads. */
function consumerOf(call: Call, from: number, scope: FileContext): Handler {
  const given = call.args.slice(from).find((arg) => arg.kind === "function" || dottedName(arg));
  const callback = optionOf(call, "on_message_callback", "callback") ?? given;
  return callback ? scope.handler(callback, call.line) : { line: call.line };
}
