class Object
  def dup = self
  def clone = self
  def freeze = self
  def tap = self
  def new = self
  attr_reader :attr_accessor, :attr_reader, :attr_writer, :block_given?, :class, :extend, :format, :include, :inspect,
    :instance_variable_get, :instance_variable_set, :is_a?, :lambda, :loop, :module_function, :nil?, :private, :proc,
    :protected, :public_send, :puts, :raise, :require, :require_relative, :respond_to?, :send, :to_s, :warn
end
