import type { ComponentChildren } from "preact";
import { shared } from "./api/token";
import { Icon } from "./Icon";
import { RESUME } from "./state/memory";
import { dark, toggleTheme } from "./state/theme";

const PAGES = {
  Lessons: "lessons",
  Lab: `./${RESUME}`,
  Compare: `compare${RESUME}`,
  Runs: "runs",
  API: "docs",
};

function isOpen(page: string): boolean {
  const kind = shared.value?.kind;
  if (page === "Lessons") return !kind || ["lesson", "class", "homework"].includes(kind);
  return !kind || !["Runs", "API"].includes(page);
}

interface Props {
  page: keyof typeof PAGES;
  /** Whether it is a page below that one, so that the link is the way back up. */
  isInside?: boolean;
  children?: ComponentChildren;
}

export const Header = ({ page, isInside, children }: Props) => (
  <header class="header">
    <h1>tdlab</h1>
    <nav>
      {Object.entries(PAGES)
        .filter(([name]) => isOpen(name))
        .map(([name, href]) => (
          <a
            key={name}
            href={name === page ? href.replace(RESUME, "") : href}
            aria-current={name === page ? isInside || "page" : undefined}
          >
            {name}
          </a>
        ))}
    </nav>
    {children}
    <ThemeButton />
  </header>
);

export const ThemeButton = () => (
  <button
    type="button"
    class="square"
    aria-label="Dark theme"
    title="Dark theme"
    aria-pressed={dark.value}
    onClick={toggleTheme}
  >
    <Icon name="theme" />
  </button>
);
