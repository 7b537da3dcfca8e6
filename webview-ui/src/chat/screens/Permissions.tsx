import type { ReactNode } from "react";
import { runSlashCommand } from "../../../../src/protocol/chat";
import {
  choosePermissions,
  confirmPermissions,
  manageWorkspaceTrust,
  openOwnFile,
  removeAllowRule,
  type PermissionOverview,
} from "../../../../src/protocol/chat-screens";
import { Button, Icon, IconButton } from "../../controls";
import { useAct } from "../actions";
import { modeLabels, profileLabels, type Labels } from "../permission-labels";
import { Problems } from "./parts";

const ruleIcons = { command: "terminal", tool: "tools", mcp: "plug", host: "globe" };

export function Permissions({ permissions }: { permissions: PermissionOverview }): ReactNode {
  const act = useAct();
  const { profile, mode, warnings, rules, awaitsConfirmation, workspaceTrusted } = permissions;
  return (
    <>
      <Problems of={warnings} />
      {!workspaceTrusted && (
        <Button primary onClick={() => act(manageWorkspaceTrust, {})}>
          Manage Workspace Trust
        </Button>
      )}
      {awaitsConfirmation && (
        <Button primary onClick={() => act(confirmPermissions, {})}>
          Review this workspace's rules
        </Button>
      )}
      <Choice
        name="Profile"
        labels={profileLabels}
        value={profile}
        disabled={!workspaceTrusted}
        onChange={(profile) => act(choosePermissions, { profile })}
      />
      <Choice
        name="Approval mode"
        labels={modeLabels}
        value={mode}
        disabled={profile === "restricted"}
        onChange={(mode) => act(choosePermissions, { mode })}
      />
      <div>
        <h3>Always allowed here</h3>
        {rules.length === 0 && <p className="muted small">Nothing yet. “Always allow” on a request adds a rule.</p>}
        <ul className="entries">
          {rules.map(({ id, kind, value }) => (
            <li key={id} className="entry line" title={`${kind}: ${value}`}>
              <Icon name={ruleIcons[kind]} className="muted" />
              <code className="ellipsis grow">{value}</code>
              <IconButton
                icon="close"
                label={`Remove the rule ${value}`}
                onClick={() => act(removeAllowRule, { id })}
              />
            </li>
          ))}
        </ul>
      </div>
      <p className="muted small">
        permissions.json blocks tools and commands. To keep files from the agent, name them in .codebuddyignore.
      </p>
      <div className="buttons">
        <Button onClick={() => act(openOwnFile, { file: "permissions" })}>Edit permissions.json</Button>
        <Button onClick={() => act(openOwnFile, { file: "ignore" })}>Edit .codebuddyignore</Button>
        <Button onClick={() => act(runSlashCommand, { name: "audit" })}>Audit log</Button>
      </div>
    </>
  );
}

function Choice<Value extends string>({
  name,
  labels,
  value,
  disabled,
  onChange,
}: {
  name: string;
  labels: Labels<Value>;
  value: Value;
  disabled: boolean;
  onChange(value: Value): void;
}): ReactNode {
  return (
    <fieldset disabled={disabled}>
      <legend>{name}</legend>
      {(Object.keys(labels) as Value[]).map((key) => (
        <label key={key} className="choice">
          <input type="radio" name={name} checked={key === value} onChange={() => onChange(key)} />
          <span>
            {labels[key].label} <span className="muted small">{labels[key].detail}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
