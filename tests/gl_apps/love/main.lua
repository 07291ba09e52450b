-- A circle on a multisampled canvas, halved onto a second canvas, and then shown. 20 frames.
local graphics = love.graphics
local scene = graphics.newCanvas(640, 360, {msaa = 4})
local half = graphics.newCanvas(320, 180, {format = "rgba16f"})
local frame = 0

function love.draw()
    graphics.setCanvas({scene, stencil = true})
    graphics.clear()
    graphics.circle("fill", 200 + frame, 180, 90)
    graphics.setCanvas(half)
    graphics.draw(scene, 0, 0, 0, 0.5)
    graphics.setCanvas()
    graphics.draw(half, 0, 0, 0, 2)

    frame = frame + 1
    if frame == 20 then
        love.event.quit()
    end
end

function love.quit()
    -- Not MD5: that of LÖVE 11.4 also hashes bytes that it never initialised.
    local hash = love.data.hash("sha1", half:newImageData())
    print("frame " .. love.data.encode("string", "hex", hash))
end
