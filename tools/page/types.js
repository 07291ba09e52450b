// The shape of the embedded report: that of `report --json`, and what report_html.c adds to it.
// Only the type checker reads this file.

/** @typedef {number | null} Figure null is unknown, never zero. */

/**
 * @typedef {object} Traffic
 * @property {Figure} load_bytes
 * @property {Figure} store_bytes
 * @property {Figure} resolve_bytes
 * @property {Figure} msaa_writeback_bytes
 */

/** @typedef {{[name: string]: unknown}} Estimate Shown by the names of its fields. */

/** @typedef {{budget_share: number, watts: number} | null} Cost */

/**
 * @typedef {object} StreamEstimate
 * @property {string | null} gpu
 * @property {string | null} caveat
 * @property {Figure} compressed_min_bytes
 * @property {Figure} compressed_max_bytes
 * @property {Cost} plain
 */

/** @typedef {{pass: string | null, how: string}} Reader */

/**
 * @typedef {object} AttachmentFacts
 * @property {string} use
 * @property {string | null} name
 * @property {string} format
 * @property {string} memory
 * @property {Figure} width
 * @property {Figure} height
 * @property {number} level
 * @property {number} layers
 * @property {number} samples
 * @property {string} load_op
 * @property {string} store_op
 * @property {string} [stencil_load_op]
 * @property {string} [stencil_store_op]
 * @property {string} [load_reason]
 * @property {string} [store_reason]
 * @property {string} [stencil_load_reason]
 * @property {string} [stencil_store_reason]
 * @property {number | null} image
 * @property {'read' | 'dead' | 'unknown' | null} fate
 * @property {string | null} fate_reason
 * @property {Reader[]} readers
 */
/** @typedef {Traffic & AttachmentFacts} Attachment */

/**
 * @typedef {object} ShaderWork
 * @property {string} hash
 * @property {string} stage
 * @property {number} draws
 * @property {Figure} vertices
 * @property {Figure} [groups]
 * @property {Estimate} estimate
 */

/**
 * @typedef {object} Counter
 * @property {string} name
 * @property {string} known_as
 * @property {string} unit
 * @property {'count' | 'rate' | 'level'} kind
 * @property {string | null} description
 * @property {string} source
 * @property {string} method_description
 */

/**
 * @typedef {object} Measured
 * @property {Figure} read_bytes
 * @property {Figure} modelled_read_bytes
 * @property {Figure} unexplained_read_bytes
 * @property {Figure} write_bytes
 * @property {Figure} modelled_write_bytes
 * @property {Figure} unexplained_write_bytes
 * @property {string} method
 */

/**
 * @typedef {object} PassFacts
 * @property {string} id
 * @property {string} label
 * @property {string} role
 * @property {string} description
 * @property {string} kind
 * @property {number} executions
 * @property {number} draws
 * @property {Figure} vertices
 * @property {Figure} [groups]
 * @property {Figure} gpu_ns
 * @property {{[figure: string]: string}} unknown
 * @property {ShaderWork[]} shader_work
 * @property {{[name: string]: Figure}} counters
 * @property {{[name: string]: string}} counter_methods
 * @property {string[]} unresolved_counters
 * @property {Measured | null} measured
 * @property {Attachment[]} attachments
 * @property {string} [ended_by]
 * @property {Estimate} estimate
 */
/** @typedef {Traffic & PassFacts} Pass */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {string} pass
 * @property {number | null} attachment
 * @property {string | null} shader
 * @property {string | null} related_pass
 * @property {Figure} bytes_per_frame
 * @property {Figure} cost_bytes_per_frame
 * @property {string} message
 * @property {string} fix
 */

/** @typedef {{pass: string, kind: 'extra' | 'missing' | 'resized', bytes: Figure}} Departure */

/**
 * @typedef {object} BucketFacts Consecutive frames; its traffic is that of the heaviest.
 * @property {number} first_frame
 * @property {number} frames
 * @property {number} least_bytes
 * @property {number} heaviest_frame
 * @property {number} total_bytes
 * @property {Departure[]} departures
 * @property {number} departures_left_out
 */
/** @typedef {Traffic & BucketFacts} Bucket */

/**
 * @typedef {object} FrameFacts
 * @property {number} total_bytes
 * @property {number} bytes_per_second
 * @property {number} peak_total_bytes
 * @property {number} peak_frame
 * @property {number} passes_left_out
 */
/** @typedef {Traffic & FrameFacts} Frame */

/**
 * @typedef {object} Stream
 * @property {string} process
 * @property {number} pid
 * @property {string} api
 * @property {string} device
 * @property {boolean} complete
 * @property {string[]} notes
 * @property {string[]} unknown_extensions
 * @property {number} frames
 * @property {'present' | 'period' | 'submit'} frame_source
 * @property {Frame | null} frame
 * @property {Counter[]} counters
 * @property {Pass[]} passes
 * @property {Finding[]} findings
 * @property {StreamEstimate & Estimate} estimate
 * @property {string[]} typical_passes IDs, in the order that a frame runs them
 * @property {Bucket[]} timeline
 */

/**
 * @typedef {object} Shader
 * @property {string} hash
 * @property {string} stage
 * @property {string | null} file
 * @property {string} [source]
 * @property {string} [compiled_for] it has the rest once `shaders stats` has run
 * @property {{[name: string]: Figure} | null} [statistics]
 * @property {string | null} [bound]
 * @property {string | null} [error]
 * @property {number} [trilinear_share]
 */

/**
 * @typedef {object} CaptureReport
 * @property {string} run
 * @property {string[]} unreadable
 * @property {Stream[]} streams
 * @property {Shader[]} shaders
 * @property {{tool: string, fps: number, budget_bytes: number, only_frame: Figure}} page
 */

/**
 * @typedef {object} View One stream, indexed for its sections.
 * @property {CaptureReport} report
 * @property {Stream} stream
 * @property {Pass[]} typical in the order that a frame runs them
 * @property {Map<string, Pass>} passes by ID
 * @property {Map<string, Finding[]>} findings by the ID of their pass
 * @property {(pass: Pass) => void} openPass shows it in the table
 */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {{[name: string]: string | number}} Attributes */
