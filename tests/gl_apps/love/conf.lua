function love.conf(settings)
    settings.modules.audio = false
    settings.window.width = 640
    settings.window.height = 360
end
