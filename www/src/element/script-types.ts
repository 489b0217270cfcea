// The types of the values that a page's scripts exchange with the element.

type NestedNumbers = number | NestedNumbers[];

/** A number, a vector, a matrix as its rows, a list of those, a Boolean, or the name of a choice's option. */
export type ParameterValue = NestedNumbers | boolean | string;
export type ParameterValues = Record<string, ParameterValue>;

/** `null`, `undefined` and `NaN` are missing values. */
export type Cell = number | boolean | string | null | undefined;

/** One column, an array of columns, columns by name, or an array of rows whose cells are by name. */
export type TableInput = ArrayLike<Cell> | ArrayLike<Cell>[] | Record<string, ArrayLike<Cell>> | Record<string, Cell>[];

export interface DataOptions {
  /** The columns' names. For columns or rows that have names, the ones to use, in order. */
  names?: string[];
  /** For categorical data, the names of the values 0, 1, …. Unset, the distinct values in ascending order. */
  categories?: string[];
}
