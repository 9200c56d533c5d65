struct Any;
impl Any {
    fn clone(&self) -> Self {}
    fn to_owned(&self) -> Self {}
    fn default() -> Self {}
    fn as_ref(&self) -> Self {}
    fn as_mut(&self) -> Self {}
    fn borrow(&self) -> Self {}
}

enum Option<T> { Some(T), Ok(T) }
fn Some<T>(value: T) -> Option<T> {}
fn Ok<T>(value: T) -> Result<T> {}
type Result<T> = Option<T>;
type Future<T> = Option<T>;
impl<T> Option<T> {
    const __result__: T;
    fn unwrap(self) -> T {}
    fn expect(self) -> T {}
    fn unwrap_or(self) -> T {}
    fn unwrap_or_else(self) -> T {}
    fn unwrap_or_default(self) -> T {}
    fn ok(self) -> Self {}
    fn ok_or(self) -> Self {}
    fn ok_or_else(self) -> Self {}
    fn map_err(self) -> Self {}
    fn context(self) -> Self {}
    fn with_context(self) -> Self {}
    fn take(self) -> Self {}
    fn as_deref(self) -> Self {}
    fn map<R>(self, convert: fn(T) -> R) -> Option<R> {}
    fn and_then<R>(self, convert: fn(T) -> R) -> R {}
    fn map_or<R>(self, otherwise: R, convert: fn(T) -> R) -> R {}
}

struct Box<T> { __target__: T }
impl<T> Box<T> {
    fn new(value: T) -> Box<T> {}
    fn borrow(&self) -> T {}
    fn borrow_mut(&self) -> T {}
}
type Rc<T> = Box<T>;
type Arc<T> = Box<T>;
type Pin<T> = Box<T>;
type Cow<T> = Box<T>;
type RefCell<T> = Box<T>;

struct Mutex<T> {}
impl<T> Mutex<T> {
    fn new(value: T) -> Mutex<T> {}
    fn lock(&self) -> Option<T> {}
    fn read(&self) -> Option<T> {}
    fn write(&self) -> Option<T> {}
}
type RwLock<T> = Mutex<T>;

struct Vec<T> { __element__: T }
type VecDeque<T> = Vec<T>;
type HashSet<T> = Vec<T>;
type Iterator<T> = Vec<T>;
type IntoIterator<T> = Vec<T>;
impl<T> Vec<T> {
    fn iter(&self) -> Vec<T> {}
    fn iter_mut(&self) -> Vec<T> {}
    fn into_iter(self) -> Vec<T> {}
    fn drain(self) -> Vec<T> {}
    fn rev(self) -> Vec<T> {}
    fn cloned(self) -> Vec<T> {}
    fn collect(self) -> Vec<T> {}
    fn enumerate(self) -> Vec<(usize, T)> {}
    fn get(&self) -> Option<T> {}
    fn get_mut(&self) -> Option<T> {}
    fn first(&self) -> Option<T> {}
    fn last(&self) -> Option<T> {}
    fn pop(&self) -> Option<T> {}
    fn next(&self) -> Option<T> {}
    fn find(self, test: fn(T)) -> Option<T> {}
    fn filter(self, test: fn(T)) -> Vec<T> {}
    fn any(self, test: fn(T)) {}
    fn all(self, test: fn(T)) {}
    fn for_each(self, visit: fn(T)) {}
    fn map<R>(self, convert: fn(T) -> R) -> Vec<R> {}
}

struct HashMap<K, V> { __element__: (K, V) }
type BTreeMap<K, V> = HashMap<K, V>;
impl<K, V> HashMap<K, V> {
    fn get(&self) -> Option<V> {}
    fn get_mut(&self) -> Option<V> {}
    fn remove(&self) -> Option<V> {}
    fn values(&self) -> Vec<V> {}
    fn iter(&self) -> Vec<(K, V)> {}
}
