// The editor. Tab is left to the browser, so that the keyboard can leave it.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import {
  HighlightStyle,
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "bold" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--bad)" },
]);

export class Editor {
  /** @type {Map<string, EditorState>} of the texts that are not open, with their histories */
  #states = new Map();
  #place = "";

  /**
   * @param {HTMLElement} parent
   * @param {() => void} edited
   * @param {() => void} submitted by Ctrl and Enter
   */
  constructor(parent, edited, submitted) {
    this.view = new EditorView({ parent });
    const submit = { key: "Mod-Enter", run: () => (submitted(), true) };
    this.extensions = [
      lineNumbers(),
      lintGutter(),
      EditorView.lineWrapping,
      history(),
      keymap.of([submit, ...defaultKeymap, ...historyKeymap]),
      syntaxHighlighting(COLOURS),
      EditorView.contentAttributes.of({ "aria-label": "The rules or the input" }),
      EditorView.updateListener.of((update) => update.docChanged && edited()),
    ];
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** This is an edit, which can be undone. */
  set text(insert) {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  /**
   * @param {string} place
   * @param {string} doc
   * @param {boolean} isLua
   */
  open(place, doc, isLua) {
    const language = isLua ? [StreamLanguage.define(lua), bracketMatching(), indentOnInput()] : [];
    const kept = this.#states.set(this.#place, this.view.state).get(place);
    const extensions = [this.extensions, language];
    this.view.setState(
      kept?.doc.toString() === doc ? kept : EditorState.create({ doc, extensions }),
    );
    this.#place = place;
  }

  /** @param {number} number */
  #line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  /**
   * @param {number} line
   * @param {string} message
   */
  markError(line, message) {
    const { from, to } = this.#line(line);
    this.view.dispatch(setDiagnostics(this.view.state, [{ from, to, severity: "error", message }]));
  }

  clearError() {
    this.view.dispatch(setDiagnostics(this.view.state, []));
  }

  /** @param {number} line */
  goTo(line) {
    this.view.dispatch({ selection: { anchor: this.#line(line).from }, scrollIntoView: true });
    this.view.focus();
  }
}
