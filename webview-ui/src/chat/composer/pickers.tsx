import type { ReactNode } from "react";
import { runSlashCommand, setPlanMode } from "../../../../src/protocol/chat";
import { chooseEffort, choosePermissions, type PermissionOverview } from "../../../../src/protocol/chat-screens";
import type { EffortChoice, ModelStatus } from "../../../../src/protocol/models";
import type { ConversationState } from "../../../../src/protocol/transcript";
import { Icon } from "../../controls";
import { useAct } from "../actions";
import { modeLabels, profileLabels, type Labels } from "../permission-labels";

interface PickerProps<Value extends string> {
  name: string;
  icon: string;
  labels: Labels<Value>;
  /** All that have a label, unless given. */
  offered?: Value[];
  value: Value;
  risky: boolean;
  disabled: boolean;
  onChange(value: Value): void;
}

/** The browser's own list, which keyboards and screen readers know, under a label as wide as its text. */
function Picker<Value extends string>({
  name,
  icon,
  labels,
  offered = Object.keys(labels) as Value[],
  value,
  risky,
  disabled,
  onChange,
}: PickerProps<Value>): ReactNode {
  return (
    <span className={`pill picker ${risky ? "warn" : ""}`} title={`${name}: ${labels[value].detail}`}>
      <Icon name={icon} />
      <span aria-hidden>{labels[value].label}</span>
      <select
        aria-label={name}
        value={value}
        disabled={disabled}
        onChange={({ target }) => onChange(target.value as Value)}
      >
        {offered.map((key) => (
          <option key={key} value={key} title={labels[key].detail}>
            {labels[key].label}
          </option>
        ))}
      </select>
    </span>
  );
}

export function ModePicker({ permissions: { mode, profile } }: { permissions: PermissionOverview }): ReactNode {
  const act = useAct();
  return (
    <Picker
      name="Approval mode"
      icon={mode === "ask" ? "pass" : "zap"}
      labels={modeLabels}
      value={mode}
      risky={mode === "full"}
      disabled={profile === "restricted"}
      onChange={(mode) => act(choosePermissions, { mode })}
    />
  );
}

export function ProfilePicker({
  permissions: { profile, workspaceTrusted },
}: {
  permissions: PermissionOverview;
}): ReactNode {
  const act = useAct();
  return (
    <Picker
      name="Profile"
      icon={profile === "restricted" ? "lock" : "shield"}
      labels={profileLabels}
      value={profile}
      risky={false}
      disabled={!workspaceTrusted}
      onChange={(profile) => act(choosePermissions, { profile })}
    />
  );
}

export function ModelPicker({ models }: { models?: ModelStatus }): ReactNode {
  const act = useAct();
  if (!models) return null;
  const name = models.current?.model ?? "No model";
  return (
    <button
      className="pill"
      aria-label={`Model: ${name}`}
      title={`Model: ${name}`}
      onClick={() => act(runSlashCommand, { name: models.current ? "model" : "providers" })}
    >
      <span className="ellipsis">{name}</span>
      <Icon name="chevron-down" />
    </button>
  );
}

const effortLabels: Labels<EffortChoice> = {
  default: { label: "Auto", detail: "The provider decides how hard the model reasons" },
  none: { label: "Off", detail: "No reasoning" },
  low: { label: "Low", detail: "Quick and cheap" },
  medium: { label: "Medium", detail: "Some reasoning before each step" },
  high: { label: "High", detail: "Slower and dearer, for hard tasks" },
  xhigh: { label: "Extra high", detail: "Slower and dearer still" },
  max: { label: "Max", detail: "All the reasoning that the model can do" },
};

export function EffortPicker({ models }: { models?: ModelStatus }): ReactNode {
  const act = useAct();
  if (!models?.current || !models.efforts.length) return null;
  return (
    <Picker
      name="Reasoning effort"
      icon="lightbulb"
      labels={effortLabels}
      offered={[...new Set(["default" as const, ...models.efforts, models.effort])]}
      value={models.effort}
      risky={false}
      disabled={false}
      onChange={(effort) => act(chooseEffort, { effort })}
    />
  );
}

export function PlanToggle({ state }: { state?: ConversationState }): ReactNode {
  const act = useAct();
  return (
    <button
      className="pill plan-toggle"
      aria-pressed={state?.planMode ?? false}
      disabled={!state}
      title="Research without changing anything, then propose a plan"
      onClick={() => state && act(setPlanMode, { conversationId: state.id, on: !state.planMode })}
    >
      Plan
    </button>
  );
}
