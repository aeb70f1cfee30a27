import { all } from "./dom.ts";
import { Progress } from "./progress.ts";

for (const card of all(document, "[data-assignment]")) {
  new Progress(card.dataset.assignment ?? "", card);
}
