import { listed } from "../base/words.ts";
import { numberBlocks, numberSections, type Section } from "./document.ts";

/** Where things stand in a manuscript and its supplement, for text that points to them. */
export class Places {
  private readonly blocks: { name: string; label: string }[];
  private readonly sections: { title: string; place: string }[];

  constructor(sections: Section[]) {
    this.blocks = Array.from(numberBlocks({ sections }), ([{ name }, { label }]) => ({ name, label }));
    const headings = numberSections({ sections });
    this.sections = sections.flatMap((section) => {
      const place = section.isAppendix ? `Appendix ${headings.get(section)?.number}` : section.title;
      const inner = (section.subsections ?? []).map(({ title }) => ({
        title,
        place: section.isAppendix ? place : `${place}: ${title}`,
      }));
      return [{ title: section.title, place }, ...inner];
    });
  }

  /** The labels of the tables and figures with these names, such as "Table 3", in their order. */
  labels(...names: string[]): string[] {
    return this.blocks.filter(({ name }) => names.includes(name)).map(({ label }) => label);
  }

  /** The same in brackets, to follow a word; or nothing. */
  see(...names: string[]): string {
    const labels = this.labels(...names);
    return labels.length > 0 ? ` (${listed(labels)})` : "";
  }

  /** The same for the first section of each title, such as "Methods: Outcome" or "Appendix B". */
  headings(...titles: string[]): string[] {
    return titles.flatMap((title) => this.sections.find((section) => section.title === title)?.place ?? []);
  }
}
