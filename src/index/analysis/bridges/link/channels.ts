import type { Pace } from "../../../../base/pacer";
import type { Entity } from "../../graph-view";
import type { BridgeFacts, ChannelFact } from "../../../../languages/shared/bridges/facts";
import { hole, identityOf, type Names } from "./names";

export interface ChannelEnd {
  entity: Entity;
  path: string;
  line: number;
}

export interface Channel {
  key: string;
  topic: string;
  broker: string;
  publishers: ChannelEnd[];
  consumers: ChannelEnd[];
}

/** Events that every stream, socket and process has. Their names say nothing of who listens. */
const commonEvents =
  /^(error|data|end|close|finish|open|message|connect(ion|ed)?|disconnect|exit|ready|change|click|input|update|done|start|stop|drain|abort|timeout|listening|request|response|SIG\w+)$/;

export async function linkChannels(names: Names, files: Map<string, BridgeFacts>, pace: Pace): Promise<Channel[]> {
  const channels = new Map<string, Channel>();
  for (const [path, facts] of files) {
    for (const fact of facts.channels) {
      await pace();
      const topic = await topicOf(names, path, fact);
      if (!topic || (fact.broker === "event" && commonEvents.test(topic.name))) continue;
      const entity = await names.handler(path, fact.handler ?? { line: fact.line });
      if (!entity) continue;
      // One broker has many client libraries, each with its own verbs, so only in-process events are kept apart.
      const key = `${fact.broker === "event" ? "event" : "topic"} ${topic.key}`;
      const channel = channels.get(key) ?? {
        key,
        topic: topic.name,
        broker: fact.broker,
        publishers: [],
        consumers: [],
      };
      if (channel.broker === "pubsub") channel.broker = fact.broker;
      channels.set(key, channel);
      (fact.role === "publish" ? channel.publishers : channel.consumers).push({ entity, path, line: fact.line });
    }
  }
  const needsBothEnds = ({ broker }: Channel): boolean => ["event", "signal", "pubsub"].includes(broker);
  return [...channels.values()].filter(
    (channel) => !needsBothEnds(channel) || (channel.publishers.length && channel.consumers.length),
  );
}

async function topicOf(
  names: Names,
  path: string,
  { topic, broker }: ChannelFact,
): Promise<{ key: string; name: string } | undefined> {
  if (Array.isArray(topic)) {
    const name = await names.text(path, topic);
    return name && !name.includes(hole) ? { key: name, name } : undefined;
  }
  const made = await names.resolve(path, topic.identity);
  if (made.binding?.kind === "queue")
    return topicOf(names, made.path, { role: "publish", broker, topic: made.binding.name, line: 0 });
  if (broker !== "signal" || !/signal$/i.test(made.rest.at(-1) ?? made.key)) return undefined;
  const variable = await names.resolve(path, topic.identity, false);
  return { key: identityOf(variable), name: variable.key };
}
