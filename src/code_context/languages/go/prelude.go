package prelude

type Slice[T any] struct{ __element__ T }

type Map[K any, T any] struct {
	__key__     K
	__element__ T
}

type Channel[T any] struct{ __key__, __element__ T }

type Seq[T any] struct{ __key__ T }

type Seq2[K any, T any] struct {
	__key__     K
	__element__ T
}

type Pointer[T any] interface{ Load() T }

func Clone[T any](value T) T
