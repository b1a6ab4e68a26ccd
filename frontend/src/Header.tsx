import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";
import { RESUME } from "./state/memory";
import { dark, toggleTheme } from "./state/theme";

const PAGES = { Lab: `./${RESUME}`, Compare: "compare", Runs: "runs", API: "docs" };

interface Props {
  page: keyof typeof PAGES;
  children?: ComponentChildren;
}

export const Header = ({ page, children }: Props) => (
  <header class="header">
    <h1>tdlab</h1>
    <nav>
      {Object.entries(PAGES).map(([name, href]) => (
        <a
          key={name}
          href={name === page && name === "Lab" ? "./" : href}
          aria-current={name === page ? "page" : undefined}
        >
          {name}
        </a>
      ))}
    </nav>
    {children}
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
  </header>
);
