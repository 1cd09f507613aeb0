# As much of FlatBuffers as this example needs, since flatc does not write GDScript.
# Fields are numbered from 0, in their order in the schema.
extends Reference

const PROTOCOL_VERSION = 2


static func stream_of(bytes):
	var stream = StreamPeerBuffer.new()
	stream.data_array = bytes
	return stream


static func take(stream, size):
	return stream.get_data(size)[1] if size > 0 else PoolByteArray()


# Any table, with every field at its default.
static func empty():
	return _table_with([]).data_array


static func hello(player_name):
	var out = _table_with([4, 8])
	out.put_u32(PROTOCOL_VERSION)
	out.put_u32(4)  # The name starts that far from here.
	out.put_utf8_string(player_name)
	out.put_u8(0)
	return out.data_array


# A stream that stands at that field of the root table, or null if the field is absent.
static func field(bytes, number):
	var stream = stream_of(bytes)
	var table = stream.get_u32()
	stream.seek(table)
	var vtable = table - stream.get_32()
	var entry = 4 + 2 * number
	stream.seek(vtable)
	if entry >= stream.get_u16():
		return null
	stream.seek(vtable + entry)
	var offset = stream.get_u16()
	stream.seek(table + offset)
	return stream if offset != 0 else null


static func text(bytes, number):
	var stream = field(bytes, number)
	if stream == null:
		return ""
	stream.seek(stream.get_position() + stream.get_u32())
	return stream.get_utf8_string()


# Writes all that comes before the fields: an even number of them, of 4 bytes each.
static func _table_with(offsets):
	var vtable_bytes = 4 + 2 * offsets.size()
	var out = StreamPeerBuffer.new()
	out.put_u32(4 + vtable_bytes)
	out.put_u16(vtable_bytes)
	out.put_u16(4 + 4 * offsets.size())
	for offset in offsets:
		out.put_u16(offset)
	out.put_32(vtable_bytes)
	return out
