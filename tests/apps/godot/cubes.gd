# Five cubes with shadows, ambient occlusion and glow. Quits after 10 frames.
extends Spatial

var frames = 0

func _ready():
	var camera = Camera.new()
	camera.environment = Environment.new()
	camera.environment.glow_enabled = true
	camera.environment.ssao_enabled = true
	camera.translation = Vector3(0, 1, 5)
	add_child(camera)

	var sun = DirectionalLight.new()
	sun.shadow_enabled = true
	sun.rotation_degrees = Vector3(-50, 30, 0)
	add_child(sun)

	for i in 5:
		var cube = MeshInstance.new()
		cube.mesh = CubeMesh.new()
		cube.translation = Vector3(i * 2.5 - 5, 0, -2)
		add_child(cube)

func _process(_delta):
	frames += 1
	if frames == 10:
		get_tree().quit()

func _exit_tree():
	if OS.has_environment("PRINT_FRAME_HASH"):
		print("frame ", hash(get_viewport().get_texture().get_data().get_data()))
