// The state of form controls, for the bindings.
import { entryListOf } from '@lp/web/forms/entries';
import { choose, setSelected } from '@lp/web/forms/options';
import { numberOf, selectionOf, setChecked, setNumber, setSelection, setValue, stepBy } from '@lp/web/forms/values';
import {
  buttonKind,
  controlOf,
  controlValue,
  formOwnerOf,
  inputType,
  isChecked,
  isContentEditable,
  isDisabled,
  isSelected,
  mirrorsValue,
  optionElementsOf,
  selectedOptionsOf,
} from '@lp/web/read/controls';
import { problemsOf, validationMessageOf, willValidate } from '@lp/web/read/validity';
import { setAttribute, setLive, setUserState, touch } from '@lp/web/tree/mutate';
import { type PageElement, rareOf } from '@lp/web/tree/nodes';
import type { Problems } from '@lp/web/tree/state';
import { REFUSED } from './contract.js';
import type { World } from './world.js';

/** A service that reads a primitive from an element. */
const read =
  <Result extends string | number | boolean>(from: (element: PageElement) => Result) =>
  (world: World, element: number): Result =>
    from(world.element(element));

const find = (from: (element: PageElement) => PageElement | undefined) => (world: World, element: number) =>
  world.numberOf(from(world.element(element)));

/** A service that changes an element. `apply` returns false where the element does not support that. */
const change =
  <Rest extends unknown[]>(apply: (element: PageElement, ...rest: Rest) => unknown) =>
  (world: World, element: number, ...rest: Rest): number =>
    apply(world.element(element), ...rest) === false ? REFUSED.invalidState : world.reactions.outcome;

function setFieldValue(field: PageElement, value: string): boolean {
  if (mirrorsValue(field)) setAttribute(field, 'value', `${value}`);
  else if (inputType(field) !== 'file') setValue(field, `${value}`);
  else if (value) return false;
  else setLive(field, { files: undefined });
  return true;
}

function chooseOne(select: PageElement, option: PageElement | undefined): void {
  choose(select, option ? [option] : []);
}

export const controls = {
  /** The type of an input or button, and the name of anything else. */
  controlType: read((control) => inputType(control) ?? buttonKind(control) ?? control.name),
  isDisabled: read(isDisabled),
  formOwner: find(formOwnerOf),
  labeledControl: find(controlOf),
  isEditable: read(isContentEditable),

  value: read(controlValue),
  setValue: change(setFieldValue),
  valueAsNumber: read(numberOf),
  setValueAsNumber: change(setNumber),
  stepBy: change(stepBy),
  isChecked: read(isChecked),
  setChecked: change(setChecked),
  isIndeterminate: read(({ live }) => live?.indeterminate === true),
  setIndeterminate: change((input, indeterminate: boolean) => setLive(input, { indeterminate })),
  fileCount: read(({ live }) => live?.files?.length ?? 0),
  /** The files themselves stay with the bindings. */
  setFileNames: change((input, names: string) =>
    setLive(input, { files: (JSON.parse(names) as unknown[]).map(String) }),
  ),
  selection: read((field) => JSON.stringify(selectionOf(field))),
  setSelection: change(setSelection),

  isSelected: read(isSelected),
  setSelected: change((option, selected: boolean) => {
    rareOf(option).isDirty = true;
    setSelected(option, selected);
  }),
  selectedIndex: read((select) => optionElementsOf(select).indexOf(selectedOptionsOf(select)[0] as PageElement)),

  chooseAt: change((select, index: number) => chooseOne(select, optionElementsOf(select)[index])),
  chooseValue: change((select, value: string) =>
    chooseOne(
      select,
      optionElementsOf(select).find((option) => controlValue(option) === value),
    ),
  ),

  willValidate: read(willValidate),
  problems: read((control) => JSON.stringify(problemsOf(control))),
  validationMessage: read(validationMessageOf),
  setProblems: change((control, json: string) => {
    rareOf(control).problems = JSON.parse(json) as Problems;
    touch(control);
  }),

  /** Each entry is a name with its text, or with the number of the control that has its value. */
  entryList(world: World, form: number, submitter: number, encoding: string): string {
    const entries = entryListOf(world.element(form), submitter ? world.element(submitter) : undefined, encoding);
    return JSON.stringify(
      entries.map(([name, value]) => [name, typeof value === 'string' ? value : world.numberOf(value)]),
    );
  },

  focused: (world: World, document: number) => world.numberOf(world.root(document).state?.focused),
  /** With no event, as a move within the tree keeps it. */
  keepFocus: (world: World, element: number) =>
    setUserState(world.document(element), 'focused', world.element(element)),
};
