import type { ReactNode } from "react";
import { openPlace } from "../../../../src/protocol/chat";
import { parsePlace } from "../../../../src/protocol/mentions";
import { useAct } from "../actions";
import { mayBePlace, splitAtPlaces } from "./places";
import { useExistingPlace } from "./useExistingPlace";

/** Opens `path:line` in the editor. */
export function PlaceLink({ place, children }: { place: string; children: ReactNode }): ReactNode {
  const act = useAct();
  const open = (): void => {
    const { path, line, endLine } = parsePlace(place.replace(/#L(\d+)(?:(-)L?(\d+))?$/, ":$1$2$3"));
    void act(openPlace, { path, line, endLine });
  };
  // Not an anchor with an address, which the editor would try to follow as well.
  return (
    <span className="link" role="link" tabIndex={0} onClick={open} onKeyDown={({ key }) => key === "Enter" && open()}>
      {children}
    </span>
  );
}

/** Text that ends in a link, if its end names a file. With `children`, they are the link, if all of `text` does. */
export function PossiblePlace({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  const place = useExistingPlace(text, children !== undefined);
  if (!place) return children ?? text;
  return (
    <>
      {text.slice(0, -place.length)}
      <PlaceLink place={place}>{children ?? place}</PlaceLink>
    </>
  );
}

/** Plain text whose places are links. With `whole`, text that is nothing but a path is one too. */
export function LinkedText({ text, whole }: { text: string; whole?: boolean }): ReactNode {
  if (whole && mayBePlace(text)) return <PossiblePlace text={text}>{text}</PossiblePlace>;
  return splitAtPlaces(text).map((part, index) => (index % 2 ? <PossiblePlace key={index} text={part} /> : part));
}
