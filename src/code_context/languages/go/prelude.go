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
func Concat[T any](values ...T) T
func Delete[T any](items T, from, to int) T
func DeleteFunc[T any](items T, test any) T
func Collect[T any](items Seq[T]) []T
func Backward[T any](items []T) Seq2[int, T]
func OnceValue[T any](compute T) T
func OnceValues[T any](compute T) T
