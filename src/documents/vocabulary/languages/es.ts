import type { Language } from '../language.js';

export const es: Language = {
  fields: {
    id: 'identificador, código, clave',
    title: 'título, nombre, tarea, deuda, deuda técnica, problema, elemento, ítem, funcionalidad, hallazgo, historia',
    status: 'estado, estatus, situación',
    priority: 'prioridad',
    severity: 'severidad, gravedad, criticidad',
    owner: 'responsable(s), asignad(o/a), asignad(o/a) a, dueño, propietario, encargad(o/a), equipo',
    target:
      'fecha objetivo, fecha (límite/estimada/prevista/de entrega/de vencimiento/compromiso), plazo, vencimiento, vence',
    milestone: 'hito, versión objetivo',
    closed: 'cerrado, (cerrado/resuelto/completado) el, resuelto, completado, fecha de (cierre/resolución)',
    revisit: 'revisar cuando, revisar el',
    snooze: 'pospuesto hasta',
    exitCriteria: 'criterio(s) de (salida/aceptación/cierre), definición de hecho',
    dependsOn: 'depende de, dependencia(s), bloquead(o/a) por',
    issue: 'incidencia',
    resolution: 'resolución, solución aplicada, resuelto en',
    description: 'descripción, resumen, detalle(s)',
    effort: 'esfuerzo, estimación, esfuerzo estimado',
    detail:
      'impacto, riesgo, ubicación, archivo(s), contexto, causa, solución, solución propuesta, motivo, acción, nota(s), fecha, tipo, categoría',
    tally: 'cantidad, métrica, significado, autor, cambios',
    updated: 'última actualización, actualizado',
    review: 'próxima revisión',
  },
  statuses: {
    open: `pendiente(s), abiert(o/a)(s), por hacer, sin (empezar/iniciar/resolver), no (iniciad/resuelt)(o/a),
      planificad(o/a)(s), pospuest(o/a)(s), identificad(o/a)(s), aceptad(o/a)(s), diferid(o/a)(s)`,
    in_progress: 'en curso, en (progreso/proceso/desarrollo/revisión), parcial, parcialmente',
    blocked: 'bloquead(o/a)(s), en espera, en pausa',
    done: `(resuelt/hech/completad/cerrad/terminad/finalizad/corregid/implementad/solucionad/complet)(o/a)(s),
      (pagad/saldad/subsanad/eliminad)(o/a)(s)`,
    dropped: '(descartad/cancelad/rechazad/obsolet/abandonad)(o/a)(s), no se hará',
  },
  priorities: { P0: 'crític(a/o)(s), urgente(s)', P1: 'alt(a/o)(s)', P2: 'medi(a/o)(s)', P3: 'baj(a/o)(s)' },
  sections: {
    aside: `leyenda …, plantilla …, cómo …, reglas …, convenciones, formato, índice, referencias, historial …,
      registro de cambios, fuera de alcance, criterios …, definiciones, estadísticas, glosario, ejemplo,
      buenas prácticas, guía …, instrucciones …, principios …, convención …, política …, documentos relacionados`,
    commentary:
      'resumen …, introducción, contexto, objetivo(s), propósito, notas …, métricas …, riesgos, conclusión, proceso …, estado actual',
    work: `deuda(s) …, tareas …, problemas …, mejoras …, errores …, limitaciones …, hoja de ruta, acciones …, futuro,
      (corto/medio/largo) plazo, ideas …, próximamente`,
  },
  stages: 'fase, etapa, hito, semana, versión',
  plans: 'plan, hoja de ruta, próximos pasos, recomendaciones, cronograma',
  ahead: 'objetivo, límite, (estimad/previst/planificad)(o/a), plazo, compromiso, meta',
  filler:
    'de, del, la, el, los, las, y, deuda(s), técnica(s), tarea(s), problema(s), elementos, prioridad, recientemente',
  placeholders: 'ningun(o/a), nadie, sin (asignar/fecha), por (definir/determinar/asignar)',
  months: 'enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre',
};
