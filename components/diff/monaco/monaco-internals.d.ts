// Monaco has no type declarations for this class, which a diff provider must return.
declare module 'monaco-editor/editor/common/core/ranges/lineRange' {
  export class LineRange {
    constructor(startLineNumber: number, endLineNumberExclusive: number);
  }
}

declare module 'monaco-editor/editor/standalone/browser/standaloneServices' {
  export const StandaloneServices: {
    initialize(overrides: object): void;
    get<Service>(id: { type: Service }): Service;
  };
}

declare module 'monaco-editor/editor/standalone/common/standaloneTheme' {
  export const IStandaloneThemeService: { type: { registerEditorContainer(container: HTMLElement): void } };
}
