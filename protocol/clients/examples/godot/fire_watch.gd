# Joins a server, and prints the life of the first fire that is lit in view.
extends Node

const Connection = preload("res://connection.gd")

var connection = Connection.new()
var watched = null


func _ready():
	var url = "ws://127.0.0.1:7461/ws"
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--url="):
			url = argument.trim_prefix("--url=")
	add_child(connection)
	for event in ["joined", "column_arrived", "fire_created", "fire_ticked", "fire_ended", "closed"]:
		connection.connect(event, self, "_on_" + event)
	connection.join(url, "Godot")


func _on_joined(player_name):
	print("joined as ", player_name)


func _on_column_arrived(map, x, y):
	print("column %d %d of map %d" % [x, y, map])


func _on_fire_created(fire, map, x, y):
	if watched == null:
		watched = fire
		print("CreateFire %d at %d %d of map %d" % [fire, x, y, map])


func _on_fire_ticked(fire):
	if fire == watched:
		print("FireTick ", fire)


func _on_fire_ended(fire):
	if fire == watched:
		print("FireExtinguished ", fire)
		connection.leave()


func _on_closed(cause):
	if cause != "":
		printerr(cause)
	get_tree().quit(0 if cause == "" else 1)
