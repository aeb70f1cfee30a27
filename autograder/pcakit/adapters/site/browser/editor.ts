// CodeMirror, set up for Python. Its colours are in cells.css.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput } from "@codemirror/language";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// These are Pygments' class names, so one set of rules colours editors and plain code alike.
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s" },
  { tag: tags.comment, class: "c" },
  { tag: tags.number, class: "m" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
  { tag: tags.definition(tags.className), class: "nf" },
]);
// CodeMirror's own gutter lines up only once it has been on the screen, so it is wrong in print.
const LINE_NUMBERS = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const numbered = (number: number) =>
    Decoration.line({ attributes: { "data-line": String(number) } }).range(doc.line(number).from);
  return Decoration.set(Array.from({ length: doc.lines }, (_, index) => numbered(index + 1)));
});
const FAULTY = Decoration.line({ class: "faulty" });
const NOT_TYPED = Annotation.define<boolean>();

export interface EditorOptions {
  label: string;
  text: string;
  submit: () => unknown;
  typed?: (text: string) => void;
  prompt?: string;
}

export class Editor {
  private readonly view: EditorView;
  private readonly marks = new Compartment();

  constructor(parent: HTMLElement, options: EditorOptions) {
    const submit = () => {
      options.submit();
      return true;
    };
    const extensions: Extension = [
      [python(), syntaxHighlighting(COLOURS), indentUnit.of("    "), indentOnInput()],
      [history(), LINE_NUMBERS, bracketMatching(), closeBrackets(), this.marks.of([])],
      options.prompt ? placeholder(options.prompt) : [],
      keymap.of(["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: submit }))),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": options.label }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const typed = docChanged && !transactions.some((each) => each.annotation(NOT_TYPED));
        if (typed) options.typed?.(state.doc.toString());
      }),
    ];
    parent.replaceChildren();
    this.view = new EditorView({ parent, doc: options.text, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    if (insert === this.text) return;
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, annotations: NOT_TYPED.of(true) });
  }

  focus(): void {
    this.view.focus();
  }

  /** Marks these lines as faulty, until the text changes. */
  mark(lines: number[]): void {
    const { doc } = this.view.state;
    const ranges = lines.filter((n) => n <= doc.lines).map((n) => FAULTY.range(doc.line(n).from));
    const marks = EditorView.decorations.compute(["doc"], (state) =>
      state.doc.eq(doc) ? Decoration.set(ranges, true) : Decoration.none,
    );
    this.view.dispatch({ effects: this.marks.reconfigure(marks) });
  }
}
