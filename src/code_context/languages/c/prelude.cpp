template <class T> struct unique_ptr { T __target__; T get(); T value(); };
template <class T> using shared_ptr = unique_ptr<T>;
template <class T> using optional = unique_ptr<T>;
template <class T> unique_ptr<T> make_unique(...) {}
template <class T> unique_ptr<T> make_shared(...) {}

template <class T> struct vector { T __element__; T at(...); T front(); T back(); T top(); };
template <class T> using deque = vector<T>;
template <class T> using list = vector<T>;
template <class T> using set = vector<T>;
template <class T> using array = vector<T>;

template <class A, class B> struct pair { A first; B second; };
template <class K, class V> struct map { V __element__; V at(...); pair<K, V> find(...); };
template <class K, class V> using unordered_map = map<K, V>;
