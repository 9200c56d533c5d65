class Object {
  static values<T>(record: Record<string, T>): T[] {}
  static entries<T>(record: Record<string, T>): [string, T][] {}
  static freeze<T>(value: T): T {}
  static assign<A, B>(target: A, source: B, ...more): A | B {}
  toString; valueOf; hasOwnProperty; constructor
}

type Partial<T> = T
type Required<T> = T
type Readonly<T> = T
type NonNullable<T> = T
type NoInfer<T> = T
type InstanceType<T> = T
type Pick<T, K> = T
type Omit<T, K> = T
type Exclude<T, U> = T
type Extract<T, U> = T

// The result of `value is T`.
interface Guard<T> { proven: T }

interface Record<K, T> { __element__: T }

class Promise<T> {
  __result__: T
  then<R>(next: (value: T) => R | Promise<R>, ...more): Promise<R> {}
  catch(handler): this {}
  finally(handler): this {}
  static resolve<R>(value: R | Promise<R>): Promise<R> {}
  static all<R>(values: Iterable<R | Promise<R>>): Promise<R[]> {}
}
interface Callback<T> { (value: T): void }
type PromiseLike<T> = Promise<T>

interface Iterable<T> {
  __element__: T
  forEach(visit: (item: T) => void): void
  values(): Iterable<T>
}
type IterableIterator<T> = Iterable<T>
type AsyncIterable<T> = Iterable<T>
type AsyncIterableIterator<T> = Iterable<T>
type Generator<T> = Iterable<T>
type AsyncGenerator<T> = Iterable<T>

class Array<T> implements Iterable<T> {
  static from<R>(items: Iterable<R>, ...more): R[] {}
  at(index): T {}
  pop(): T {}
  shift(): T {}
  push(...items: T[]) {}
  find(test: (item: T) => boolean): T {}
  findLast(test: (item: T) => boolean): T {}
  findIndex(test: (item: T) => boolean): number {}
  some(test: (item: T) => boolean): boolean {}
  every(test: (item: T) => boolean): boolean {}
  filter(test: (item: T) => boolean): T[] {}
  map<R>(convert: (item: T) => R): R[] {}
  flatMap<R>(convert: (item: T) => R | R[]): R[] {}
  reduce<R>(step: (total: R, item: T) => R, initial?: R): R {}
  sort(compare?: (a: T, b: T) => number): T[] {}
  toSorted(compare?: (a: T, b: T) => number): T[] {}
  slice(...range): T[] {}
  splice(...range): T[] {}
  concat(...more): T[] {}
  reverse(): T[] {}
  entries(): Iterable<[number, T]> {}
}
type ReadonlyArray<T> = Array<T>

class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>) {}
}
type ReadonlySet<T> = Set<T>

class Map<K, V> implements Iterable<[K, V]> {
  get(key): V {}
  set(key: K, value: V): this {}
  keys(): Iterable<K> {}
  values(): Iterable<V> {}
  entries(): Iterable<[K, V]> {}
  forEach(visit: (value: V, key: K) => void): void {}
}
class WeakMap<K, V> extends Map<K, V> {}
type ReadonlyMap<K, V> = Map<K, V>
