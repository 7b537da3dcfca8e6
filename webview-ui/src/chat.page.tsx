import { mount } from "./mount";
import { catchDroppedFocus } from "./chat/composer/focus";
import { Sidebar } from "./chat/Sidebar";
import { renderHunkImpact } from "./graph/HunkImpact";
import { HunkNotes } from "./review";

catchDroppedFocus();
mount(
  <HunkNotes value={renderHunkImpact}>
    <Sidebar />
  </HunkNotes>,
);
