import "swagger-ui-dist/swagger-ui.css";
import "./styles/docs.css";
// @ts-expect-error The package has no types.
import swaggerUi from "swagger-ui-dist/swagger-ui-es-bundle.js";

/** What Swagger leaves out for keyboards and screen readers, by selector. */
const MISSING_ATTRIBUTES = {
  "pre.microlight": ["tabindex", "0"],
  ".body-param__text": ["aria-label", "Request body"],
} as const;

const domNode = document.getElementById("docs") as HTMLElement;

new MutationObserver(() => {
  for (const [selector, [name, value]] of Object.entries(MISSING_ATTRIBUTES)) {
    for (const element of domNode.querySelectorAll(selector)) element.setAttribute(name, value);
  }
}).observe(domNode, { childList: true, subtree: true });

swaggerUi({
  url: "openapi.json",
  domNode,
  // Swagger's default validator is a service on the internet.
  validatorUrl: null,
  tryItOutEnabled: true,
  // The numbers of its default theme are too dark to read.
  syntaxHighlight: { theme: "obsidian" },
});
